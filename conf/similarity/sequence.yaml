# Sequence similarity, which a miRNA with no pairs has too, and semantic similarity.
mirna: sequence
disease: semantic
