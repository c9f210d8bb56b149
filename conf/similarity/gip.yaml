# Gaussian interaction profile kernels, rebuilt per fold. Needs nothing but the pairs.
mirna: gip
disease: gip
