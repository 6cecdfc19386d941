# Loads a student's R file a statement at a time, so that a demo that fails costs nothing, and
# defines lsqcert_fit. The grader puts the definition of lsqcert_arguments before these lines.
lsqcert_fit <- local({
  order <- function(name) Sys.getenv(paste0("LSQCERT_", name))
  words <- function(name) strsplit(order(name), " ", fixed = TRUE)[[1]]
  arguments <- lsqcert_arguments
  root <- getwd()
  adapter <- new.env(parent = globalenv())
  if (nzchar(order("ADAPTER_FILE"))) sys.source(order("ADAPTER_FILE"), adapter)
  setwd(dirname(order("FILE")))
  options(device = function(...) grDevices::pdf(NULL))

  harmless <- new.env(parent = globalenv())
  for (name in c("quit", "q", "install.packages", "setwd", "Sys.sleep", "View", "readline")) {
    assign(name, function(...) invisible(""), harmless)
  }
  student <- new.env(parent = harmless)
  demos <- 0
  notes <- 0
  harmless$source <- function(file, ...) {
    statements <- parse(text = sub("^\ufeff", "", readLines(file, warn = FALSE)), keep.source = TRUE,
                        srcfile = srcfilecopy(file, readLines(file, warn = FALSE)))
    for (i in seq_along(statements)) {
      statement <- statements[[i]]
      defines <- any(c("function", "library", "require", "source") %in% all.names(statement))
      constant <- length(all.names(statement)) <= 3 && any(c("<-", "=") %in% all.names(statement))
      if (demos > 2 && !defines && !constant) next
      began <- proc.time()[[1]]
      failure <- tryCatch({
        setTimeLimit(cpu = if (defines) 10 else 2, transient = TRUE)
        suppressMessages(eval(statement, student))
        NULL
      }, error = conditionMessage, finally = setTimeLimit())
      if (!defines) demos <<- demos + proc.time()[[1]] - began
      if (!is.null(failure) && (notes <<- notes + 1) <= 8) {
        line <- attr(statements, "srcref")[[i]][1]
        text <- gsub("\\s+", " ", failure)
        cat(sprintf("\nnote %s, line %d was skipped: %s\n", file, line, text), file = stderr())
      }
    }
  }
  harmless$source(basename(order("FILE")))

  wanted <- words("WANTED")[1]
  if (!is.na(wanted) && !exists(wanted, student, inherits = FALSE)) stop("it does not define ", wanted)
  fit <- if (nzchar(order("ADAPTER"))) {
    function(...) adapter[[order("ADAPTER")]](student, ...)
  } else {
    get(wanted, student, mode = "function", inherits = FALSE)
  }
  results <- words("RETURNS")
  counted <- function(part) if (is.logical(part)) part + 0 else part
  function(...) {
    value <- do.call(fit, arguments(list(...)))
    several <- is.list(value) && !is.data.frame(value) && !inherits(value, "lm")
    if (!length(results) && nzchar(order("REFERENCE"))) {
      results <- if (several) paste0("result", seq_along(value)) else "result"
    }
    if (length(results) == 1 && !several && !is.null(value)) value <- list(value)
    if (length(results) > 1 && !several && length(value) == length(results)) value <- as.list(value)
    if (!is.list(value) || is.data.frame(value) || inherits(value, "lm")) return(value)
    if (is.null(names(value)) && length(value) == length(results)) names(value) <- results
    lapply(value, counted)
  }
})
