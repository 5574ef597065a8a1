// Several streams on a few files. What is left on the disk is compared too.
#include "support.h"

typedef enum { IDLE, READING, WRITING } Direction;
static struct { FILE *file; Direction direction; int has_put_back, has_position; fpos_t position; } streams[3], *stream, *last;

static const char *name(void) { return one_in(12) ? PICK("none/a", "a/b", "../outside") : PICK("a", "a", "./a", "b", "c"); }

// C wants a call like this between reading and writing, and before another stream sees the file.
static void turn(Direction direction) {
    if (stream->direction != IDLE && stream->direction != direction) fseek(stream->file, 0, SEEK_CUR), stream->has_put_back = 0;
    stream->direction = direction;
}

static void open_stream(void) {
    const char *path = name(), *mode = PICK("r", "w", "a", "r+", "w+", "a+", "r+", "a+", "rb", "r+b", "wb+", "wx", "w+x", "z");
    printf(" open %s %s", path, mode);
    if (stream->file && *mode != 'z' && one_in(2)) stream->file = freopen(path, mode, stream->file);
    else stream->file && fclose(stream->file), stream->file = fopen(path, mode);
    stream->direction = IDLE, stream->has_put_back = stream->has_position = 0;
    printf(" %d", stream->file != 0);
    // wasi-libc leaves errors behind here that do not matter.
    if (stream->file) errno = 0;
    if (stream->file && one_in(4)) one_in(3) ? setbuf(stream->file, 0) : (void)setvbuf(stream->file, 0, PICK(_IOFBF, _IOLBF, _IONBF), 64);
}

static void write_some(FILE *file) {
    static char text[3000];
    *text = 0, add_some(text, "abcdefg\n", one_in(10) ? 2500 : 12);
    int size = 1 + below(3);
    // wasi-libc marks a stream that only reads even if nothing is to be written.
    strcat(text, "xyz");
    turn(WRITING);
    switch (below(5)) {
    case 0: printf(" fputs %d", fputs(text, file) >= 0); break;
    case 1: printf(" fputc %d", fputc('A' + below(500), file)); break;
    case 2: printf(" putc %d", putc('\n', file)); break;
    // On a stream that only reads, wasi-libc's `errno` depends on the buffer.
    case 3: printf(" fprintf %d", fprintf(file, "%s%d", text, size)), errno = 0; break;
    default: printf(" fwrite %zu", fwrite(text, size, strlen(text) / size, file));
    }
}

static void read_some(FILE *file) {
    static char text[3000], *line;
    static size_t room;
    long len, size = 1 + below(3);
    turn(READING);
    switch (below(6)) {
    case 0: printf(" getc %d", one_in(2) ? getc(file) : fgetc(file)), stream->has_put_back = 0; break;
    case 1: printf(" fgets"), fgets(text, 1 + below(12), file) ? show(text) : (void)0; break;
    case 2: len = fread(text, size, below(one_in(10) ? 900 : 8), file), printf(" fread"), show_bytes(text, len * size); break;
    case 3:
        len = one_in(2) ? getline(&line, &room, file) : getdelim(&line, &room, 'c', file);
        printf(" getline %ld", len), show_bytes(line, len < 0 ? 0 : len);
        break;
    default:
        // One character can be put back, and at the start of a file that leaves the position open.
        if (!stream->has_put_back && ftell(file) > 0) printf(" ungetc %d", ungetc(PICK('J', 'K', EOF, 300), file)), stream->has_put_back = 1;
    }
}

static void move(FILE *file) {
    int offset = below(PICK(6, 40, 2000)), origin = PICK(SEEK_SET, SEEK_CUR, SEEK_END), result = 0;
    if (one_in(3)) offset = -offset;
    switch (below(6)) {
    case 0: printf(" rewind"), rewind(file); break;
    case 1: printf(" fflush %d", fflush(stream->direction == WRITING && one_in(3) ? 0 : file)); return;
    case 2: printf(" fgetpos %d", fgetpos(file, &stream->position)), stream->has_position = 1; return;
    case 3:
        if (!stream->has_position) return;
        printf(" fsetpos %d", result = fsetpos(file, &stream->position));
        break;
    default: printf(" fseek %d %d %d", offset, origin, result = one_in(2) ? fseek(file, offset, origin) : fseeko(file, offset, origin));
    }
    if (result == 0) stream->direction = IDLE, stream->has_put_back = 0;
}

static void one_case(void) {
    if (!stream || one_in(6)) {
        if (stream && stream->file) turn(IDLE);
        stream = &streams[below(COUNT(streams))];
    }
    FILE *file = stream->file;
    printf("%d:", (int)(stream - streams));
    int choice = file ? below(30) : 0;
    const char *from = name(), *to = name();
    if (choice < 3) open_stream();
    else if (choice < 11) write_some(file);
    else if (choice < 21) read_some(file);
    else if (choice < 28) move(file);
    else if (choice < 29) printf(" clearerr"), clearerr(file);
    else if (one_in(2)) printf(" remove %s %d", from, remove(from));
    else printf(" rename %s %s %d", from, to, rename(from, to));
    printf(" errno %d", errno);
    if ((file = stream->file)) printf(" at %ld %lld eof %d error %d", ftell(file), (long long)ftello(file), !!feof(file), !!ferror(file));
}
