# Adds the pairs of similar miRNAs to those of similar diseases.
# Usage: Rscript neighbours.R FOLDER

folder <- tail(commandArgs(trailingOnly = TRUE), 1)

read <- function(name) {
  # An export holds a similarity that is the same in every fold once, two levels up.
  places <- file.path(folder, c(".", "../.."), name)
  as.matrix(read.csv(places[file.exists(places)][1], header = FALSE))
}

pairs <- read("associations.csv")
scores <- read("mirna_similarity.csv")^2 %*% pairs + pairs %*% read("disease_similarity.csv")^2

# write.csv keeps 15 digits, which can turn different scores into ties.
text <- matrix(sprintf("%.17g", scores), nrow(scores))
write.table(text, file.path(folder, "scores.csv"), sep = ",", quote = FALSE, row.names = FALSE, col.names = FALSE)
