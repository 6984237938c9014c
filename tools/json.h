/* What the commands' JSON has in common. */
#ifndef TOOLS_JSON_H
#define TOOLS_JSON_H

#include <cjson/cJSON.h>
#include <glib.h>
#include <inttypes.h>

/* `text` must outlive the item. */
static inline cJSON *json_string_or_null(const char *text)
{
    return text ? cJSON_CreateStringReference(text) : cJSON_CreateNull();
}

/* Not a number, since many readers would round it. */
static inline void json_add_address(cJSON *object, const char *key, uint64_t address)
{
    char text[sizeof "0x" + 16];
    g_snprintf(text, sizeof text, "0x%08" PRIx64, address);
    cJSON_AddStringToObject(object, key, text);
}

#endif
