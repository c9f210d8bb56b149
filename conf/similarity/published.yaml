# MISIM 2010, computed from pairs that are also test pairs. Only for reproducing papers.
mirna: misim2010
disease: semantic
leaky: mirna
