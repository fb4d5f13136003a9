# Builds the stub, the shepherd and the PMIx server into $(OUT).
OUT ?= target
CFLAGS ?= -O2
WARNINGS = -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Werror

# A static program starts sooner, and none of these uses the name service. Not every system has a static libc.
LINK := $(if $(filter /%,$(shell $(CC) -print-file-name=libc.a)),-static)

# SANITIZE=FOLDER builds them with the sanitizers, which then report to that folder.
SANITIZERS = -g -O1 -fsanitize=address,undefined -fno-sanitize-recover=all fuzz/sanitizers.c
FINISH = -s $(LINK)
ifdef SANITIZE
FINISH = $(SANITIZERS) -DREPORTS='"$(SANITIZE)"' -static-libasan -static-libubsan -pthread -ldl
endif

COMPILE = $(WARNINGS) -include portable.h -iquote shepherd -o $@ $(filter %.c,$^)

all: $(patsubst %/main.c,$(OUT)/muster-%,$(wildcard */main.c))

# It loads the system's libpmix when it runs, and talks to the shepherd in the shepherd's words.
$(OUT)/muster-pmix: LINK = -pthread -ldl
$(OUT)/muster-pmix: $(wildcard shepherd/message.[ch] shepherd/system.[ch] shepherd/step/buffer.[ch] shepherd/step/pmix_wire.h)

# It changes only when SANITIZE does, and has the programs built again then.
$(OUT)/sanitize: FORCE
	@mkdir -p $(OUT)
	@[ -f $@ ] && [ "$$(cat $@)" = '$(SANITIZE)' ] || echo '$(SANITIZE)' >$@

# The fuzz targets, each with what it needs besides its own file.
pmi_SOURCES = $(addprefix shepherd/,message.c system.c) $(addprefix shepherd/step/,pmi.c pmi1.c pmi2.c store.c world.c \
	link.c log.c channel.c buffer.c events.c)
shepherd_SOURCES = $(addprefix shepherd/,message.c system.c launch.c hook.c cgroup.c devices.c record.c processes.c) \
	$(addprefix shepherd/step/,part.c channel.c buffer.c events.c)
stub_SOURCES = stub/wire.c
FUZZED = $(wildcard fuzz/*.h shepherd/*.h shepherd/*/*.h stub/*.h) Makefile

replay: $(addprefix $(OUT)/replay-,pmi shepherd stub)
	for target in $^; do $$target || exit; done

.SECONDEXPANSION:
$(OUT)/muster-%: $$(wildcard $$*/*.[ch] $$*/*/*.[ch]) portable.h Makefile $(OUT)/sanitize
	$(CC) $(CFLAGS) $(COMPILE) $(FINISH)

$(OUT)/replay-%: fuzz/%.c fuzz/replay.c $$($$*_SOURCES) $(FUZZED)
	@mkdir -p $(OUT)
	$(CC) $(COMPILE) $(SANITIZERS) -O0

$(OUT)/fuzz-%: fuzz/%.c $$($$*_SOURCES) $(FUZZED)
	clang $(COMPILE) $(SANITIZERS) -fsanitize=fuzzer -Wno-error

.PHONY: all replay FORCE
