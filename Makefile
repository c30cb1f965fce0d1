# `make` builds the database and the report. `make help` lists the rest.
PYTHON_VERSION := $(shell cat .python-version)
VENV ?= .venv
DB := $(or $(POLYSEMY_DB),polysemy.duckdb)

BIN := $(VENV)/bin
PYTEST := $(BIN)/pytest --quiet --numprocesses 2 --dist worksteal
# uv provides the interpreter and installs the packages. If it is not on PATH, make installs it.
LOCAL_UV := $(if $(shell command -v uv),,.uv/bin/uv)
UV := $(or $(LOCAL_UV),uv)
# FORCE unless the directory $1 has an interpreter of the required Python version.
check_version = $(shell $1/python -V 2>/dev/null | grep -qF ' $(PYTHON_VERSION).' || echo FORCE)
create_venv = $(UV) venv --quiet --clear --seed --python $(PYTHON_VERSION) $1
install_in = $(UV) pip install --quiet --compile-bytecode --python $1/python
empty :=
quote = '$(subst ','\'',$1)'
# Options are read only from the command line: LANGUAGE, for one, is often set for other reasons.
option = $(if $(and $(filter command line,$(origin $1)),$($1)),--$2 $(call quote,$($1)))
unexport LANGUAGE
# CORPUS is one path, which may have spaces, or else several.
CORPORA := $(if $(shell test -e $(call quote,$(CORPUS)) && echo one),$(call option,CORPUS,corpus),\
	$(if $(call option,CORPUS,corpus),$(foreach path,$(CORPUS),--corpus $(call quote,$(path)))))
OPTIONS := $(strip $(call option,WORDNET,wordnet) $(call option,LANGUAGE,language) \
	$(call option,ANCHORS,anchors) $(CORPORA) $(call option,CUTOFF,cutoff))
DB_OPTION := --db $(call quote,$(DB))
DB_FILE := $(subst $(empty) $(empty),\ ,$(DB))

# Users write to the database, so its mtime is not the build time. Only make touches this stamp.
STAMP := build/$(firstword $(shell printf %s $(call quote,$(DB)) | cksum)).stamp
# FORCE if the database is missing, has different options, or one of its source files changed.
OUTDATED := $(shell $(BIN)/python -m polysemy.pipeline.outdated $(call quote,$(DB)) $(STAMP) \
	$(OPTIONS) 2>/dev/null || echo FORCE)
# The files under the directories $1, and the directories, so that a deletion counts as a change.
# Directories with Python code are omitted, because creating __pycache__ changes their mtime.
list_files = $(foreach path,$(filter-out %/__pycache__,$(wildcard $(addsuffix /*,$1))),\
	$(if $(wildcard $(path)/*.py),,$(path)) $(call list_files,$(path)))
BUILD_SOURCES := $(call list_files,database loaders meanings pipeline sql stats tabular)
REPORT_SOURCES := $(call list_files,experiments lexicon morphology) formatting.py
REPORT_STAMP := $(STAMP:.stamp=.reported)
STUDIES := pseudowords syntalex allwords glosses attachment

.PHONY: $(STUDIES) studies all serve help test-data test test-slow mypy lint docs screenshot bench evidence labels tagger accuracy clean FORCE
.DELETE_ON_ERROR:
.SECONDEXPANSION:
.PRECIOUS: $(VENV)/.installed-%

all: report.html ## install, download the data, build the database, write the report

# The report is regenerated after any write to the database, and when DB changes.
report.html: $(DB_FILE) $(STAMP) $(REPORT_STAMP) $(REPORT_SOURCES) ## write the report
	$(BIN)/polysemy report $(DB_OPTION) --output $@

$(REPORT_STAMP):
	@mkdir -p build && rm -f build/*.reported && touch $@

$(DB_FILE): $(STAMP) ;

$(STAMP): $(BUILD_SOURCES) $(VENV)/.installed $(OUTDATED)
	@mkdir -p build && touch $@.started
	$(BIN)/polysemy build $(DB_OPTION) $(OPTIONS)
	@mv $@.started $@
	@echo; $(BIN)/polysemy word bank $(DB_OPTION) 2>/dev/null || true

serve: $(DB_FILE) $(STAMP) ## build the database, and open it in the browser
	$(BIN)/polysemy serve $(DB_OPTION) $(call option,PORT,port)

studies: $(STUDIES) ## run every study on its default data, into results/

$(STUDIES): %: results/%.tsv

results/%.tsv: $(DB_FILE) $(STAMP) $(REPORT_STAMP) $(VENV)/.installed-studies $(REPORT_SOURCES) \
		$$(call list_files,studies/$$* studies/shared commands tagger)
	@mkdir -p results
	$(BIN)/polysemy study $* $(DB_OPTION) --format tsv \
		--output results/$*$(if $(filter glosses,$*),,.parquet) > $@
	@cat $@

# From the root directory, where a version manager does not apply .python-version to python3.
.uv/bin/uv:
	cd / && { python3 -m pip install --quiet --target $(call quote,$(CURDIR)/.uv) uv \
		|| { python3 -m venv $(call quote,$(CURDIR)/.uv) && $(call quote,$(CURDIR)/.uv/bin/pip) install --quiet uv; } \
		|| { echo 'Cannot install uv. See https://docs.astral.sh/uv/, then run make again.' >&2; false; }; }

$(VENV)/.installed: pyproject.toml .python-version $(call check_version,$(BIN)) | $(LOCAL_UV)
	$(if $(filter FORCE,$^),$(call create_venv,$(VENV)))
	$(call install_in,$(BIN)) --editable .
	@$(BIN)/python -m compileall -q -x '/\.|^./(build|tests)/' .
	@touch $@

$(VENV)/.installed-%: $(VENV)/.installed
	$(call install_in,$(BIN)) --editable '.[$*]'
	@touch $@

# The oldest DuckDB that the file must open in.
$(VENV)/old-duckdb: $(VENV)/.installed
	$(call install_in,$(BIN)) --no-deps --target $@ 'duckdb==1.5.*'
	@touch $@

test-data: $(VENV)/.installed-dev $(VENV)/.installed-studies $(VENV)/old-duckdb
	$(BIN)/polysemy fetch wordnet semcor wordnet31 wordnet2021 omw-1.4 ppattach en_core_web_sm

test: test-data ## download the data, and run all but the slow tests
	$(PYTEST) -m 'not slow'

test-slow: test-data $(VENV)/.installed-tagger ## run the slow tests, some of which need Chromium
	$(PYTEST) -m slow

# mypy derives the package name from the directory name, so it reads the source through a link.
mypy: $(addprefix $(VENV)/.installed-,dev studies tagger)
	@mkdir -p $(VENV)/typed && ln -sfn $(call quote,$(CURDIR)) $(VENV)/typed/polysemy
	cd $(VENV)/typed && $(call quote,$(abspath $(BIN)))/mypy --config-file polysemy/pyproject.toml -p polysemy

lint: mypy ## run mypy, ruff, import-linter and sqlfluff
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/sqlfluff lint --processes 2 $(filter-out build/,$(wildcard */))

docs: report.html ## regenerate the reference pages and the docs' figures
	$(BIN)/python docs/generate.py $(call quote,$(DB))
	cp report-figures/words-by-pi.svg docs/
	$(BIN)/polysemy word bank $(DB_OPTION) --output docs/bank.svg

screenshot: $(DB_FILE) $(STAMP) $(VENV)/.installed-dev ## regenerate the README's screenshot, with Chromium
	$(BIN)/python docs/screenshot.py $(call quote,$(DB))

bench: $(addprefix $(VENV)/,.installed-bench .installed-dev .installed-studies old-duckdb) $(if $(call option,SETS,sets),$(VENV)/.installed-tagger) ## benchmark the commands against other tools
	$(BIN)/python bench/run.py $(call option,SETS,sets) $(call option,SUBTLEX,subtlex) \
		$(call option,LMF,lmf) $(call option,RELEASE,release)

# A separate database keeps the user's options and edits out of the shipped data.
evidence: $(VENV)/.installed-evidence ## regenerate meanings/data from GCIDE, OMW and the encoder
	@mkdir -p build
	$(BIN)/polysemy build --db build/evidence.duckdb --wordnet wordnet --corpus none > /dev/null
	$(BIN)/polysemy evidence meanings/data --db build/evidence.duckdb $(call option,GCIDE,gcide)

labels: $(VENV)/.installed ## write batches of senses to label, merge the answers, validate the labels
	@mkdir -p build
	$(BIN)/polysemy build --db build/labels.duckdb --wordnet wordnet --corpus none > /dev/null
	$(BIN)/polysemy labels label-work --db build/labels.duckdb $(call option,WORDS,words) \
		$(if $(call option,DISPUTED,disputed),--disputed)

tagger: $(VENV)/.installed-tagger ## train the tagger, and re-estimate the general counts
	@mkdir -p build
	$(BIN)/polysemy build --db build/tagger.duckdb --wordnet wordnet --corpus semcor > /dev/null
	$(BIN)/polysemy retrain build/tagger --db build/tagger.duckdb $(call option,GLOSSES,glosses) \
		$(call option,GENERATED,generated) $(call option,TREEBANK,treebank)
	mv build/tagger/counts* meanings/data/ && mv build/tagger/* tagger/data/

accuracy: $(DB_FILE) $(VENV)/.installed-studies ## print the docs' accuracy figures, from GOLD=DIRECTORY
	$(BIN)/python bench/accuracy.py $(call quote,$(GOLD)) $(DB_OPTION) $(ONLY)

clean: ## delete stamps, caches and reports, but no data and no database
	rm -rf build dist report.html report-figures results .pytest_cache .ruff_cache .hypothesis

help: ## list the targets and the variables
	@awk -F ':.* ## ' '/^[a-z][a-z.-]+:.* ## / { printf "  make %-12s %s\n", $$1, $$2 }' Makefile
	@echo '  make NAME         run one study: $(STUDIES)'
	@echo
	@echo '  Variables, as in `make CUTOFF=70`. The database stores all but the first.'
	@echo '  DB        the database file'
	@echo '  WORDNET   wordnet, wordnet31, english_wordnet, or a file, directory or archive'
	@echo '  LANGUAGE  eng, a language of the Open Multilingual Wordnet such as fra, or a tab file'
	@echo '  ANCHORS   corelex, supersenses or a file'
	@echo '  CORPUS    semcor, none, or a file or directory of all-words XML'
	@echo '  CUTOFF    N, or auto'
	@echo
	@echo '  PORT      for serve: the port'
	@echo '  GCIDE     for evidence: the file gcide.dict.dz'
	@echo '  GLOSSES   for tagger: the Gloss Corpus. GENERATED and TREEBANK name its other data'
	@echo '  WORDS     for labels: a list of words to label. DISPUTED=1 adds the disputed ones'
	@echo '  GOLD      for accuracy: a directory of gold files. ONLY=NAME selects a section'
	@echo '  SETS      for bench: all-words XML. SUBTLEX, LMF and RELEASE add other rows'
