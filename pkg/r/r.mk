R_ENV := .renv
R_RUN := micromamba run --prefix $(CURDIR)/$(R_ENV) env RETICULATE_PYTHON=$(CURDIR)/$(R_ENV)/bin/python

.PHONY: test-r lint-r help-r install-r

test-r: install-r
	$(R_RUN) LOCALGRN_REQUIRE_R=1 python -m pytest tests/rbridge
	$(R_RUN) LOCALGRN_REQUIRE_R=1 Rscript pkg/r/tools/check.R pkg/r
	$(MAKE) lint-r

help-r: $(R_ENV)/.ready
	$(R_RUN) Rscript pkg/r/tools/help.R pkg/r

# lintr looks up the package's own functions in the installed copy.
lint-r: install-r
	$(R_RUN) Rscript pkg/r/tools/help.R pkg/r --check
	$(R_RUN) R CMD INSTALL --no-docs --no-test-load pkg/r
	$(R_RUN) LINTR_ERROR_ON_LINT=true Rscript -e 'lintr::lint_package("pkg/r")'

install-r: $(R_ENV)/.installed

$(R_ENV)/.ready: tests/rbridge/environment.yml pkg/r/tools/bioconductor.sh
	rm -rf $(R_ENV)
	micromamba create --yes --quiet --prefix $(CURDIR)/$(R_ENV) --file tests/rbridge/environment.yml
	pkg/r/tools/bioconductor.sh $(R_ENV)/lib/R/library
	touch $@

$(R_ENV)/.installed: $(R_ENV)/.ready pyproject.toml $(shell find pkg/localgrn -type f -not -path '*/__pycache__/*')
	$(R_RUN) uv pip install --quiet --python $(R_ENV)/bin/python --compile-bytecode --reinstall-package localgrn \
		. pytest hypothesis
	touch $@
