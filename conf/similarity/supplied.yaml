# Your own miRNA matrix, with your disease matrix or else semantic similarity.
mirna: supplied
disease: semantic
