/* Demangles the names that thrown types usually have (Itanium C++ ABI, section 5.1): a built-in
 * type or a class in namespaces, behind any pointers. libstdc++'s demangler needs a heap. */
#include "../line.h"
#include "cxx.h"

/* Without a line, it only checks that the name is a simple one. */
static void print(struct unspool_line *line, const char *text)
{
    if (line)
        unspool_line_print(line, "%s", text);
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* A length and as many characters. Each of these returns the rest of the name, or NULL. */
static const char *print_identifier(struct unspool_line *line, const char *name)
{
    unsigned length = 0;
    while (is_digit(*name) && length <= UNSPOOL_TEXT_LIMIT)
        length = 10 * length + (unsigned)(*name++ - '0');
    static const char anonymous[] = "_GLOBAL__N";
    unsigned same = 0;
    while (anonymous[same] && name[same] == anonymous[same])
        same++;
    if (!anonymous[same]) {
        print(line, "(anonymous namespace)");
        line = NULL;
    }
    for (unsigned i = 0; i < length; i++) {
        if (!name[i])
            return NULL;
        if (line)
            unspool_line_put(line, name[i]);
    }
    return length > 0 ? name + length : NULL;
}

static const char *print_class(struct unspool_line *line, const char *name)
{
    bool is_nested = *name == 'N';
    name += is_nested;
    if (name[0] == 'S' && name[1] == 't') {
        print(line, "std::");
        name += 2;
    }
    for (;;) {
        name = print_identifier(line, name);
        while (name && *name == 'B') /* an ABI tag, which source code does not show */
            name = print_identifier(NULL, name + 1);
        if (!name || !is_nested || *name == 'E')
            return name ? name + is_nested : NULL;
        print(line, "::");
    }
}

static const char *print_built_in(struct unspool_line *line, const char *name)
{
    static const char types[] =
        "asigned char\0bbool\0cchar\0ddouble\0elong double\0ffloat\0"
        "hunsigned char\0iint\0junsigned int\0llong\0munsigned long\0sshort\0"
        "tunsigned short\0vvoid\0xlong long\0yunsigned long long\0";
    const char *type;
    for (unsigned i = 0; *(type = unspool_nth_text(types, i)); i++) {
        if (*type == *name) {
            print(line, type + 1);
            return name + 1;
        }
    }
    return NULL;
}

static bool print_simple(struct unspool_line *line, const char *name)
{
    const char *type = name;
    while (*type == 'P' || *type == 'K')
        type++;
    const char *rest = *type >= 'a' ? print_built_in(line, type) : print_class(line, type);
    while (type != name)
        print(line, *--type == 'P' ? "*" : " const");
    return rest && !*rest && rest - name <= UNSPOOL_TEXT_LIMIT;
}

void unspool_print_type_name(struct unspool_line *line, const char *name)
{
    name += *name == '*'; /* GCC's mark of a type that is local to one file */
    if (print_simple(NULL, name))
        print_simple(line, name);
    else
        print(line, name);
}
