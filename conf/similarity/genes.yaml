# Shared target genes, and shared disease genes. Neither is computed from the pairs.
mirna: target_genes
disease: disease_genes
