#include "symbols.h"

struct buffer {
    char *text;
    size_t size, length;
};

UNSPOOL_INLINE void put(void *context, char character)
{
    struct buffer *buffer = context;
    if (buffer->length + 1 < buffer->size)
        buffer->text[buffer->length] = character;
    buffer->length++;
}

size_t unspool_copy_text(uint32_t text, char *buffer, size_t size)
{
    struct buffer into = {buffer, size, 0};
    unspool_spell(text, put, &into);
    if (size > 0)
        buffer[into.length < size ? into.length : size - 1] = '\0';
    return into.length;
}
