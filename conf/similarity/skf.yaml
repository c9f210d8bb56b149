# Similarity kernel fusion on both sides, rebuilt per fold.
mirna: skf
disease: skf
