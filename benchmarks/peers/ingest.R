# Reads a folder, splits sentences, tokenises, stems and saves. Arguments: folder, output file.
suppressMessages(library(quanteda))
arguments <- commandArgs(trailingOnly = TRUE)
quanteda_options(threads = parallel::detectCores())
files <- list.files(arguments[1], pattern = "\\.txt$", full.names = TRUE)
texts <- vapply(files, function(file) {
  text <- readChar(file, file.size(file), useBytes = TRUE)
  iconv(text, if (validUTF8(text)) "UTF-8" else "latin1", "UTF-8")
}, "")
names(texts) <- basename(files)
# quanteda ends a sentence at every line break, so wrapped lines are joined first.
sentences <- corpus_reshape(corpus(stringi::stri_replace_all_regex(texts, "\\r?\\n(?!\\r?\\n)", " ")))
stems <- tokens_wordstem(tokens_tolower(tokens(sentences, remove_punct = TRUE)))
saveRDS(stems, arguments[2], compress = FALSE)
