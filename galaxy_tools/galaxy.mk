GALAXY_VENV := .venv-galaxy
GALAXY_APP := .venv-galaxy-app
GALAXY_R_APP ?= .renv
GALAXY_PORT ?= 8080
GALAXY_TOOLS := galaxy_tools/localgrn
GALAXY_WORKFLOWS := $(wildcard galaxy_tools/workflows/*/*.gxwf.yml)
GALAXY_TESTS ?= $(filter-out $(GALAXY_TOOLS)/macros%,$(wildcard $(GALAXY_TOOLS)/*.xml)) $(GALAXY_WORKFLOWS) \
	galaxy_tools/server/test_in_browser.py
GALAXY_SERVE := $(GALAXY_VENV)/bin/python galaxy_tools/server/serve.py --app $(GALAXY_APP) --r-app $(GALAXY_R_APP)
PLANEMO := $(GALAXY_VENV)/bin/planemo

.PHONY: galaxy test-galaxy lint-galaxy install-galaxy

galaxy: install-galaxy
	$(GALAXY_SERVE) --folder .galaxy --port $(GALAXY_PORT)

test-galaxy: install-galaxy lint-galaxy
	test -x $(GALAXY_R_APP)/bin/localgrn || $(MAKE) test-r
	$(GALAXY_SERVE) --test-python $(BIN)/python --test $(GALAXY_TESTS)

# The two skipped checks ask the Tool Shed and bio.tools.
lint-galaxy: $(GALAXY_VENV)/.ready
	$(PLANEMO) shed_lint --tools --ensure_metadata --skip version_bumped,BioToolsValid \
		--report_level warn --fail_level warn $(GALAXY_TOOLS)
	$(PLANEMO) workflow_lint --report_level warn --fail_level warn $(dir $(GALAXY_WORKFLOWS))

install-galaxy: $(READY)
	$(MAKE) -j2 $(GALAXY_VENV)/.ready $(GALAXY_APP)/.ready

# Galaxy pins all of its libraries, so localgrn gets an environment of its own.
$(GALAXY_VENV)/.ready: galaxy_tools/server/requirements.txt galaxy_tools/server/overrides.txt | $(READY)
	$(BIN)/uv venv --quiet --allow-existing --python $(BIN)/python $(GALAXY_VENV)
	$(BIN)/uv pip install --quiet --python $(GALAXY_VENV) --compile-bytecode \
		--requirement galaxy_tools/server/requirements.txt --override galaxy_tools/server/overrides.txt
	touch $@

$(GALAXY_APP)/.ready: pyproject.toml $(shell find pkg/localgrn -type f -not -path '*/__pycache__/*') | $(READY)
	$(BIN)/uv venv --quiet --allow-existing --python $(BIN)/python $(GALAXY_APP)
	$(BIN)/uv pip install --quiet --python $(GALAXY_APP) --compile-bytecode --reinstall-package localgrn '.[anndata]'
	NUMBA_CACHE_DIR='$(CURDIR)/$(GALAXY_APP)/numba-cache' galaxy_tools/server/warm_cache.sh $(GALAXY_APP)/bin/localgrn
	touch $@
