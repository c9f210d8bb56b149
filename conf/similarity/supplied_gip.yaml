# Your own miRNA matrix, with GIP for diseases that have no semantic similarity.
mirna: supplied
disease: gip
