#' @keywords internal
#' @section Errors:
#' Input that you can cure raises a condition of class `localgrn_input_error`. Progress comes as messages.
"_PACKAGE"

session <- new.env(parent = emptyenv())

.onLoad <- function(libname, pkgname) {
  if (!is.null(source <- included_source())) {
    reticulate::py_require(as_requirement(source), python_version = ">=3.14")
  }
}

# inst/source links to the Python project, so the two packages are installed together. A checkout without
# symbolic links has none.
included_source <- function() {
  source <- system.file("source", package = "localgrn")
  if (file.exists(file.path(source, "pkg", "localgrn", "core", "version.py"))) source
}

# The Python package is on no registry, so a bare name could fetch a stranger's code.
as_requirement <- function(source, extras = character()) {
  if (!is.character(source) || length(source) != 1 || is.na(source)) {
    input_error("source must be one folder, wheel or git URL of localgrn.")
  }
  if (!grepl("^(git\\+[a-z]+|https|file)://", source)) {
    if (!file.exists(file.path(source, "pyproject.toml")) && !(is_file(source) && endsWith(source, ".whl"))) {
      input_error(source, " is not a clone of localgrn, a wheel, or a URL that starts with git+https://.")
    }
    parts <- strsplit(sub("^/", "", normalizePath(source, "/")), "/", fixed = TRUE)[[1]]
    parts <- gsub("%3A", ":", utils::URLencode(parts, reserved = TRUE, repeated = TRUE), fixed = TRUE)
    source <- paste0("file:///", paste(parts, collapse = "/"))
  }
  paste0("localgrn", if (length(extras)) paste0("[", paste(extras, collapse = ","), "]"), " @ ", source)
}

#' Install the Python side yourself
#'
#' Most people never need this, since the first call sets Python up. Use it to prepare a machine that will be
#' offline, to add extras, or to install into an environment that you manage.
#'
#' @param envname A virtual environment's name or folder. It is made if it does not exist. The default one is
#'   found by itself; choose another with `RETICULATE_PYTHON`.
#' @param source A clone of localgrn, a wheel or a `git+https://` URL, at this package's version. By default,
#'   the copy that came with this package.
#' @param extras `"anndata"` to read `.h5ad` files, and `"dask"` for `client`.
#' @param python In place of `envname`: the Python program of any existing environment, such as conda's.
#' @return The environment's Python program, invisibly.
#' @examples
#' \dontrun{
#' install_localgrn(extras = "anndata")
#' }
#' @export
install_localgrn <- function(envname = "r-localgrn", source = NULL, extras = character(), python = NULL) {
  if (is.null(source) && is.null(source <- included_source())) {
    input_error("This copy of the R package lacks the Python source. Give source: a clone, wheel or git URL.")
  }
  requirement <- as_requirement(source, extras)
  if (is.null(python)) {
    if (!reticulate::virtualenv_exists(envname)) {
      if (is.null(starter <- reticulate::virtualenv_starter(">=3.14"))) {
        input_error("localgrn needs Python 3.14 or later. Install it, as with reticulate::install_python().")
      }
      reticulate::virtualenv_create(envname, python = starter, packages = FALSE)
    }
    python <- reticulate::virtualenv_python(envname)
  }
  python <- path.expand(python)
  if (system2(python, c("-m", "pip", "install", "--quiet", shQuote(requirement))) != 0) {
    input_error("pip could not install ", requirement, " with ", python, ". See its message above.")
  }
  invisible(python)
}

bridge <- function() {
  if (is.null(session$bridge)) {
    check_module(start_python())
    run_r_baselines_here()
    session$bridge <- reticulate::import("localgrn.api.r.calls", convert = FALSE)
  }
  session$bridge
}

# Otherwise rpy2 would start a second R in this process.
run_r_baselines_here <- function() {
  caller <- reticulate::import("localgrn.methods.rbridge.caller")
  functions <- new.env(parent = baseenv())
  sys.source(as.character(caller$R_SOURCE), functions)
  caller$set_r_caller(functions$reticulate_caller)
}

# Gives the Python package, or the error that importing it raised.
start_python <- function() {
  attempt <- function() tryCatch(reticulate::import("localgrn"), error = identity)
  module <- attempt()
  chosen <- any(nzchar(Sys.getenv(c("RETICULATE_PYTHON", "RETICULATE_PYTHON_ENV"))))
  if (!reticulate::py_available() && !chosen) {
    # reticulate downloads uv and Python from hosts that many clusters block, while pip has a mirror.
    message(
      "reticulate could not set up Python: ", conditionMessage(module),
      "\nInstalling into the virtual environment r-localgrn instead. That is needed only once."
    )
    install_localgrn()
    module <- attempt()
  }
  if (!reticulate::py_available()) {
    input_error("Python did not start: ", conditionMessage(module))
  }
  module
}

check_module <- function(module, wanted = format(utils::packageVersion("localgrn"))) {
  python <- reticulate::py_exe()
  problem <- if (inherits(module, "error")) {
    paste0("cannot import localgrn (", strsplit(conditionMessage(module), "\n")[[1]][1], ")")
  } else if (!identical(found <- version_of(module), wanted)) {
    paste("has localgrn", if (is.null(found)) "of no known version" else found)
  }
  if (!is.null(problem)) {
    input_error(
      "The R package needs the Python package localgrn ", wanted, ", but ", python, " ", problem, ". Run ",
      "localgrn::install_localgrn(python = ", deparse(python), ") and restart R, or set RETICULATE_PYTHON ",
      "to another Python."
    )
  }
}

version_of <- function(module) {
  if (reticulate::py_has_attr(module, "__version__")) module[["__version__"]]
}

input_error <- function(...) {
  stop(errorCondition(paste0(...), class = "localgrn_input_error"))
}

# Calls a function of localgrn.api.r.calls. `live` leaves its value in Python.
call_bridge <- function(name, ..., live = FALSE) {
  arguments <- list(...)
  relay <- new.env()
  answer <- bridge()$run(bridge()[[name]], arguments, function(text) say(as.character(text), relay))
  if (!is.null(relay$unsaid)) {
    message(relay$unsaid, appendLF = FALSE)
    # No handler left this time, so the jump was an interrupt's.
    signalCondition(structure(list(), class = c("interrupt", "condition")))
    invokeRestart("abort")
  }
  for (text in reticulate::py_to_r(answer$get("warnings"))) warning(text, call. = FALSE)
  if (!is.null(error <- reticulate::py_to_r(answer$get("error")))) input_error(error)
  value <- answer$get("value")
  if (live) value else unpack(reticulate::py_to_r(value))
}

# A jump out of message(), as to tryCatch(message = ), would cross Python's frames and corrupt it. So the jump
# ends here, Python is told to stop, and the message is repeated once Python has returned.
say <- function(text, relay) {
  on.exit(return(is.null(relay$unsaid)))
  relay$unsaid <- text
  message(text, appendLF = FALSE)
  relay$unsaid <- NULL
}

# Calls a Python function, or a method of the result `on`, and gives the result its R class.
call_verb <- function(verb, arguments, on = NULL) {
  twin <- if (!is.null(on)) revive(on)
  answer <- call_bridge("ask", verb = verb, arguments = pack_arguments(arguments), on = twin)
  value <- answer$value
  switch(answer$kind,
    nonetype = invisible(arguments[names(arguments) %in% output_arguments][[1]]),
    dataframe = value,
    matrix = {
      for (note in value$notes) message(note)
      structure(value$values, samples = value$samples, symbols = value$symbols)
    },
    activity = structure(value$values, notes = value$notes),
    drivers = structure(
      value,
      recipe = recipe_of(verb, arguments, on), class = c("localgrn_drivers", class(value))
    ),
    network = new_network(value),
    networks = new_networks(value),
    addedregulons = with_regulons(value, verb, arguments),
    new_result(paste0("localgrn_", answer$kind), value, verb, arguments, on)
  )
}

# Results are plain R data. Each holds what it takes to make its Python twin again, in any later session.
new_result <- function(class, fields, verb, arguments, on) {
  structure(
    fields[names(fields) != "text"],
    text = fields[["text"]],
    recipe = recipe_of(verb, arguments, on),
    class = c(class, "localgrn_result")
  )
}

recipe_of <- function(verb, arguments, on) {
  paths <- names(arguments) %in% path_arguments & vapply(arguments, is_file, NA)
  arguments[paths] <- lapply(arguments[paths], normalizePath)
  structure(list(verb = verb, arguments = arguments, on = on), class = "localgrn_recipe")
}

revive <- function(x) {
  if (inherits(x, "localgrn_networks")) {
    return(call_bridge(
      "restore_networks",
      names = as.list(names(x)), networks = unname(lapply(x, revive)), origin = attr(x, "origin"), live = TRUE
    ))
  }
  if (inherits(x, "localgrn_network")) {
    state <- list(x$stored, x$origin)
    if (!identical(session$last$state, state)) {
      twin <- call_bridge("restore", stored = x$stored, origin = x$origin, live = TRUE)
      session$last <- list(state = state, twin = twin)
    }
    return(session$last$twin)
  }
  recipe <- attr(x, "recipe")
  on <- if (!is.null(recipe$on)) revive(recipe$on)
  call_bridge("make", verb = recipe$verb, arguments = pack_arguments(recipe$arguments), on = on, live = TRUE)
}

# The arguments that the caller's caller gave. Python must see which: `paper = TRUE` changes other defaults.
supplied <- function(except = NULL) {
  frame <- parent.frame()
  defaults <- formals(sys.function(sys.parent()))
  wanted <- setdiff(names(defaults), c("...", except))
  absent <- vapply(wanted, function(name) eval(call("missing", as.name(name)), frame), NA)
  required <- vapply(defaults[wanted], is.symbol, NA)
  if (any(absent & required)) {
    input_error("The argument ", wanted[absent & required][1], " is missing, and has no default.")
  }
  sapply(wanted[!absent], get, envir = frame, simplify = FALSE)
}

# S3 methods must take `...`, where a misspelt argument would be lost.
refuse_dots <- function(...) {
  if (...length()) input_error("There is no argument ", c(setdiff(...names(), ""), "in that place")[1], ".")
}
