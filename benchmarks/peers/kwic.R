# Prints the median seconds of kwic for each group of queries. Arguments: folder, then groups as a,b,c.
suppressMessages(library(quanteda))
arguments <- commandArgs(trailingOnly = TRUE)
quanteda_options(threads = parallel::detectCores())
files <- list.files(arguments[1], pattern = "\\.txt$", full.names = TRUE)
words <- tokens(vapply(files, function(file) readChar(file, file.size(file)), ""))
for (group in strsplit(arguments[-1], ",")) {
  taken <- sapply(group, function(query) system.time(kwic(words, phrase(query), window = 8))[["elapsed"]])
  cat(median(taken[-1]), "")
}
