// Texts that are numbers, or nearly.

static void add_integer(char *text) {
    add_some(text, " \t\n\v", one_in(4) ? 2 : 0);
    strcat(text, PICK("", "", "", "-", "+"));
    text += strlen(text);
    if (one_in(2)) sprintf(text, PICK("%llu", "%llu", "%#llx", "%#llo", "%llX"), (unsigned long long)integer());
    else strcpy(text, PICK("", "", "0", "0x", "0X", "0b")), add_some(text, PICK("01", "0123456789", "079afFzZ"), PICK(3, 24, 70));
}

static void add_real(char *text) {
    add_some(text, " \f\r", one_in(4) ? 2 : 0);
    char *sign = text + strlen(text);
    strcpy(sign, PICK("", "", "", "-", "+"));
    text += strlen(text);
    switch (below(6)) {
    case 0:
        strcpy(text, PICK("inf", "INFINITY", "infinit", "in", "nan", "NaN(a_1)", "nan(", "nan(1 ", "n", ".", "0x", "0x.", "1e",
                          "1e+", "0x1p", "e5", "0e999999999999", "1e-99999999999999999999", "1e99999999999999999999"));
        break;
    case 1: sprintf(text, PICK("%.*e", "%.*a", "%.*g"), below(20), __builtin_fabs(real())); break;
    case 2: {
        // Halfway between two `float`s or two `double`s, or a little above.
        uint64_t bits = next();
        long double sum = one_in(2) ? (long double)(Single){.bits = bits % 0x7f7fffff}.value + (Single){.bits = bits % 0x7f7fffff + 1}.value
                                    : (long double)(Double){.bits = 0x3c00000000000000 + (bits >> 5)}.value
                                          + (Double){.bits = 0x3c00000000000001 + (bits >> 5)}.value;
        int is_hex = one_in(4);
        sprintf(text, is_hex ? "%.40La" : "%.130Le", sum / 2);
        if (one_in(2)) strrchr(text, is_hex ? 'p' : 'e')[-1] = '1';
        break;
    }
    default: {
        int is_hex = one_in(3);
        const char *digits = is_hex ? "0123456789abcDEF" : PICK("0123456789", "09", "0005");
        // wasi-libc rounds twice if there are more hexadecimal digits than a `long double` has.
        strcpy(text, is_hex ? "0x" : ""), add_some(text, digits, PICK(2, is_hex ? 8 : 20));
        if (one_in(2)) strcat(text, "."), add_some(text, digits, PICK(2, is_hex ? 19 : 40));
        int scale = is_hex ? PICK(0, 128, 149, 1024, 1074, 16384, 16494) : PICK(0, 38, 45, 308, 324, 4932, 4965);
        if (!one_in(3)) sprintf(text + strlen(text), "%c%s%d", is_hex ? 'p' : PICK('e', 'E'), PICK("", "+", "-", "-"), abs(scale + below(20) - 10));
    }
    }
    // wasi-libc misrounds negative hexadecimal numbers that are subnormal.
    const char *power = strstr(text, "p-");
    if (power && atoi(power + 2) > 50 && *sign == '-') *sign = '+';
}
