# Functional similarity rebuilt from each fold's training pairs, and semantic similarity.
mirna: functional
disease: semantic
