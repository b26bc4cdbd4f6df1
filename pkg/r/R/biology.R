#' Find modules and hubs
#'
#' @inheritParams explain
#' @param method Louvain `"communities"`, connected `"components"`, or `"hierarchical"` clustering.
#' @param min_size Smaller groups go to module 0.
#' @param resolution Higher values give more and smaller modules.
#' @param neighbours Modularity is measured on this many strongest edges of each gene.
#' @param n_modules Cut the hierarchy into this many groups. By default, where modularity is highest.
#' @param seed Fixes the random draws.
#' @return A list with a `table` of modules, largest first; the `genes` with their modules and degrees; the
#'   same by degree as `hubs`; and `membership`, a named vector. `plot()` draws the heat map.
#' @examples
#' modules(dbomm(simulate_expression(30, 100)$expression, progress = FALSE))
#' @export
modules <- function(network, method = "communities", min_size = 3, resolution = 1, neighbours = 10,
                    n_modules = NULL, seed = 0) {
  network <- as_network(network)
  new_result("localgrn_modules", "modules", supplied())
}

#' @export
print.localgrn_modules <- function(x, ...) {
  cat(nrow(x$table), " modules (", x$method, ")\n", sep = "")
  if (nrow(x$table)) print(x$table, row.names = FALSE)
  invisible(x)
}

#' Test modules or regulons for enriched terms
#'
#' Tests each group of genes for each term, against the measured genes.
#'
#' @inheritParams modules
#' @param annotations A GAF file, or a table (file or data frame) of genes and terms.
#' @param ontology The OBO file of those terms.
#' @param gene_sets In place of annotations: a GMT file, or a named list of gene ids.
#' @param groups A method of [modules()], its result, `"regulons"`, or a named list of gene ids.
#' @param regulators Whose regulons to use. By default, the network's regulators.
#' @param fdr List terms up to this q-value.
#' @param min_size The smallest group to test.
#' @param min_term_size,max_term_size Test the terms that this many measured genes carry.
#' @param permutations Random gene sets for the column `westfall_young`. 0 leaves it empty.
#' @return A data frame with a row for each group and term. Its attribute `notes` says what was tested.
#' @examples
#' made <- simulate_expression(60, 100)
#' net <- dbomm(made$expression, progress = FALSE)
#' enrich(net, gene_sets = split(made$truth$target, made$truth$regulator))
#' @export
enrich <- function(network, annotations = NULL, ontology = NULL, gene_sets = NULL, groups = "communities",
                   regulators = NULL, fdr = 0.05, min_size = 3, min_term_size = 3, max_term_size = NULL,
                   permutations = 1000, seed = 0) {
  network <- as_network(network)
  ask("enrich", supplied())
}

#' Collect the promoters of each regulator's targets
#'
#' Gives the sequence before each predicted target, or before its operon. [save_result()] writes a FASTA file
#' for each regulator, for motif discovery.
#'
#' @inheritParams enrich
#' @param genome A FASTA file.
#' @param gff Its genes, as GFF3.
#' @param operons A table (file or data frame) with the columns `gene` and `operon`.
#' @param length Bases before the first gene's start.
#' @param min_operons Leave out regulators with fewer operons.
#' @param max_operons Keep only this many of a regulator's operons, those with the strongest edges.
#' @return A list with a `table` of places and sequences, and `notes`.
#' @examples
#' made <- simulate_expression(30, 100)
#' net <- dbomm(made$expression, regulators = made$regulators, progress = FALSE)
#' genome <- tempfile()
#' gff <- tempfile()
#' writeLines(c(">chr", strrep("ACGGT", 700)), genome)
#' starts <- 100 * seq_along(net$genes)
#' writeLines(sprintf("chr\t.\tgene\t%d\t%d\t.\t+\t.\tID=%s", starts, starts + 50, net$genes), gff)
#' promoters(net, genome, gff, length = 20)
#' @export
promoters <- function(network, genome, gff, operons = NULL, regulators = NULL, length = 150, min_operons = 5,
                      max_operons = NULL) {
  network <- as_network(network)
  new_result("localgrn_promoters", "promoters", supplied())
}

#' @export
print.localgrn_promoters <- function(x, ...) {
  writeLines(as.character(x$notes))
  print(utils::head(x$table[names(x$table) != "sequence"]))
  invisible(x)
}
