/* unspool check */
#include <inttypes.h>
#include <stdio.h>

#include "commands.h"
#include "debug_info.h"
#include "engine.h"
#include "fail.h"
#include "json.h"
#include "text.h"

struct advice {
    const char *code, *reason, *remedy;
};

#define ADD_CFI "add .cfi directives to it, or compile it with -g"
#define OR_PACK ", or use UNSPOOL_TABLE and `unspool pack`"

static const char *const format_names[] = {"packed", "exidx", "eh_frame", "ia64"};

static const struct advice table_advice[] = {
    [TABLE_READY] = {"ready", NULL, NULL},
    [TABLE_MISSING] = {"missing", "the image has no unwind table",
                       "compile and link with the flags for one" OR_PACK},
    [TABLE_UNPACKED] = {"unpacked", "the table has not been packed", "run `unspool pack`"},
    [TABLE_OTHER_VERSION] = {"other_version", "another version of unspool packed the table",
                             "run `unspool pack` again"},
    [TABLE_STALE] = {"stale", "the table is stale: the code has changed since it was packed",
                     "run `unspool pack` again"},
};

static const struct advice gap_advice[] = {
    [GAP_INSTRUCTION_SET] = {"instruction_set", "no CFI, and no decoder for its instruction set",
                             ADD_CFI},
    [GAP_ENTRY] = {"entry", "no CFI, and no call enters it", ADD_CFI},
    [GAP_UNDECODED] = {"undecoded", "no CFI, and an exception return or an unknown instruction",
                       ADD_CFI},
    [GAP_UNBALANCED] = {"unbalanced", "no CFI, and its paths disagree on the frame", ADD_CFI},
    [GAP_UNTRACKED] = {"untracked", "no CFI, and the instructions do not show the frame there",
                       ADD_CFI},
    [GAP_RETURN_LOST] = {"return_lost", "the return address is overwritten and not saved",
                         "save it; or, in code that has no caller, mark it .cfi_undefined"},
};

static const struct advice absent_advice[] = {
    [FORMAT_EXIDX] = {"not_in_table", "not in .ARM.exidx",
                      "compile it with -funwind-tables" OR_PACK},
    [FORMAT_IA64] =
        {"not_in_table", "not described by .IA_64.unwind",
         "compile with -funwind-tables; in assembly, add .prologue and .save directives"},
    [FORMAT_EH_FRAME] =
        {"not_in_table", "not in .eh_frame",
         "compile it to emit .eh_frame, as with -fasynchronous-unwind-tables" OR_PACK},
};

static const struct advice corrected = {"corrected", "its instructions contradict its CFI",
                                        "none: `unspool pack` corrects it"};
static const struct advice uncorrected = {
    "wrong_cfi", "its instructions contradict its CFI, so a trace that starts there may be wrong",
    "use UNSPOOL_TABLE and `unspool pack`, which corrects it"};

enum status {
    CANNOT_UNWIND,
    ALLOWED,
    WRONG_CFI,
    STATUSES
};

static const char *const status_keys[] = {"cannot_unwind", "allowed", "wrong_cfi"};
static const char *const status_titles[] = {"Cannot be unwound", "Cannot be unwound, but allowed",
                                            "Wrong CFI"};

struct finding {
    const struct function_coverage *function;
    const char *name;
    const struct advice *advice;
    struct extent extent;
};

struct findings {
    struct coverage coverage;
    GArray *lists[STATUSES]; /* struct finding */
    uint64_t bytes, covered_bytes, derived_bytes;
};

static bool is_allowed(GStrv patterns, const char *symbol, const char *name)
{
    for (; patterns && *patterns; patterns++) {
        if (g_pattern_match_simple(*patterns, name) ||
            (symbol && g_pattern_match_simple(*patterns, symbol)))
            return true;
    }
    return false;
}

static void gather(struct findings *findings, struct debug_info *info, GStrv allowed)
{
    enum table_format format = findings->coverage.format;
    GArray *functions = findings->coverage.functions;
    for (unsigned status = 0; status < STATUSES; status++)
        findings->lists[status] = g_array_new(FALSE, FALSE, sizeof(struct finding));
    for (guint i = 0; i < functions->len; i++) {
        const struct function_coverage *function =
            &g_array_index(functions, struct function_coverage, i);
        findings->bytes += function->size;
        findings->covered_bytes += function->size - function->uncovered.bytes;
        findings->derived_bytes += function->derived_bytes;
        if (function->gap == NO_GAP && function->miscast.bytes == 0)
            continue;
        const char *name = function->symbol ? debug_info_name(info, function->symbol) : "(no name)";
        if (function->gap != NO_GAP) {
            struct finding finding = {function, name,
                                      function->gap == GAP_NOT_IN_TABLE
                                          ? &absent_advice[format]
                                          : &gap_advice[function->gap],
                                      function->uncovered};
            bool excused = is_allowed(allowed, function->symbol, name);
            g_array_append_val(findings->lists[excused ? ALLOWED : CANNOT_UNWIND], finding);
        }
        if (function->miscast.bytes != 0) {
            struct finding finding = {function, name,
                                      format == FORMAT_PACKED ? &corrected : &uncorrected,
                                      function->miscast};
            g_array_append_val(findings->lists[WRONG_CFI], finding);
        }
    }
}

static void print_group(const GArray *list, guint first, const char *title)
{
    const struct advice *advice = g_array_index(list, struct finding, first).advice;
    printf("%s: %s\n", title, advice->reason);
    for (guint i = first; i < list->len; i++) {
        const struct finding *each = &g_array_index(list, struct finding, i);
        if (each->advice == advice)
            printf("  0x%08" PRIx64 " %s: %" PRIu64 " of %" PRIu64 " bytes, from +0x%" PRIx64 "\n",
                   each->function->address, each->name, each->extent.bytes, each->function->size,
                   each->extent.first - each->function->address);
    }
    printf("  Remedy: %s\n\n", advice->remedy);
}

static void print_text(const struct findings *findings)
{
    for (unsigned status = STATUSES; status-- > 0;) {
        const GArray *list = findings->lists[status];
        g_autoptr(GHashTable) printed = g_hash_table_new(NULL, NULL);
        for (guint i = 0; i < list->len; i++) {
            if (g_hash_table_add(printed, (gpointer)g_array_index(list, struct finding, i).advice))
                print_group(list, i, status_titles[status]);
        }
    }
    const struct advice *table = &table_advice[findings->coverage.state];
    if (table->reason)
        printf("Nothing can be trusted to unwind: %s\n  Remedy: %s\n\n", table->reason,
               table->remedy);
    /* Rounded down, so that 100% means all. */
    uint64_t hundredths = 10000 * findings->covered_bytes / MAX(findings->bytes, 1);
    printf("table      %s, %s\n", format_names[findings->coverage.format], table->code);
    printf("coverage   %" PRIu64 ".%02" PRIu64 "%% of %" PRIu64 " bytes; %" PRIu64
           " from the instructions alone\n",
           hundredths / 100, hundredths % 100, findings->bytes, findings->derived_bytes);
    printf("functions  %u: %u cannot be unwound, %u more are allowed, %u have wrong CFI\n",
           findings->coverage.functions->len, findings->lists[CANNOT_UNWIND]->len,
           findings->lists[ALLOWED]->len, findings->lists[WRONG_CFI]->len);
}

static void add_advice(cJSON *object, const char *key, const struct advice *advice)
{
    cJSON_AddStringToObject(object, key, advice->code);
    cJSON_AddItemToObject(object, "reason", json_string_or_null(advice->reason));
    cJSON_AddItemToObject(object, "remedy", json_string_or_null(advice->remedy));
}

static cJSON *finding_as_json(const struct finding *finding)
{
    const char *symbol = finding->function->symbol;
    g_autofree char *printable = symbol ? text_name(symbol) : NULL;
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToObject(object, "function", json_string_or_null(symbol ? finding->name : NULL));
    cJSON_AddItemToObject(object, "symbol",
                          symbol ? cJSON_CreateString(printable) : cJSON_CreateNull());
    json_add_address(object, "address", finding->function->address);
    cJSON_AddNumberToObject(object, "size", (double)finding->function->size);
    json_add_address(object, "first", finding->extent.first);
    cJSON_AddNumberToObject(object, "bytes", (double)finding->extent.bytes);
    add_advice(object, "cause", finding->advice);
    return object;
}

static void print_json(const struct findings *findings, bool passes)
{
    cJSON *root = cJSON_CreateObject();
    cJSON_AddBoolToObject(root, "ok", passes);
    cJSON *table = cJSON_AddObjectToObject(root, "table");
    cJSON_AddStringToObject(table, "format", format_names[findings->coverage.format]);
    add_advice(table, "state", &table_advice[findings->coverage.state]);
    cJSON_AddNumberToObject(root, "functions", findings->coverage.functions->len);
    cJSON_AddNumberToObject(root, "bytes", (double)findings->bytes);
    cJSON_AddNumberToObject(root, "covered_bytes", (double)findings->covered_bytes);
    cJSON_AddNumberToObject(root, "derived_bytes", (double)findings->derived_bytes);
    for (unsigned status = 0; status < STATUSES; status++) {
        const GArray *list = findings->lists[status];
        cJSON *array = cJSON_AddArrayToObject(root, status_keys[status]);
        for (guint i = 0; i < list->len; i++)
            cJSON_AddItemToArray(array, finding_as_json(&g_array_index(list, struct finding, i)));
    }
    g_autofree char *text = cJSON_PrintUnformatted(root);
    puts(text);
    cJSON_Delete(root);
}

int check_command(int argc, char **argv)
{
    gboolean json = FALSE;
    g_auto(GStrv) allowed = NULL;
    const GOptionEntry options[] = {
        {"allow", 0, 0, G_OPTION_ARG_STRING_ARRAY, &allowed,
         "Do not fail for functions that match; * and ? are wild. Repeatable", "NAME"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Write one JSON object", NULL},
        G_OPTION_ENTRY_NULL};
    parse_options(&argc, &argv, "ELF",
                  "Lists the functions that cannot be unwound, and fails if there are any.",
                  options);
    if (argc != 2)
        fail_usage("check takes one ELF; see `unspool check --help`");

    const struct elf_file *elf = elf_file_open(argv[1]);
    const struct engine *engine = engine_load(elf);
    struct findings findings = {0};
    engine->measure_coverage(elf, &findings.coverage);
    if (findings.coverage.functions->len == 0)
        fail("%s has no symbols of functions; check it before stripping it", elf->path);
    struct debug_info *info = debug_info_open(elf);
    gather(&findings, info, allowed);

    bool passes = findings.coverage.state == TABLE_READY && findings.lists[CANNOT_UNWIND]->len == 0;
    if (json)
        print_json(&findings, passes);
    else
        print_text(&findings);
    for (unsigned status = 0; status < STATUSES; status++)
        g_array_unref(findings.lists[status]);
    g_array_unref(findings.coverage.functions);
    debug_info_close(info);
    return !passes;
}
