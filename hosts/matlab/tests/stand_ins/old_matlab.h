// Included first, this compiles the gateway's branches for MATLAB against Octave's API. As in an
// older MATLAB, functions that read the local code page garble all but ASCII.
#include <stdbool.h>
#include <string.h>

#include "mex.h"
#undef HAVE_OCTAVE

static inline const char *garbled(const char *text) {
    char *copy = strcpy(mxCalloc(strlen(text) + 1, 1), text);
    for (char *c = copy; *c; c++)
        if (*c & 0x80) *c = '?';
    return copy;
}

#define mxArrayToUTF8String mxArrayToString
#define mxCreateString(text) mxCreateString(garbled(text))
#define mexErrMsgIdAndTxt(id, format, text) mexErrMsgIdAndTxt(id, format, garbled(text))

__attribute__((weak)) bool utIsInterruptPending(void) { return false; }
