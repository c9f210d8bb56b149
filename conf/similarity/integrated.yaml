# leak_free, with GIP wherever it is 0.
mirna: integrated
disease: integrated
