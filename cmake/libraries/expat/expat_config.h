// What Expat's own configure script would find on each of our systems.
#pragma once
#define BYTEORDER 1234
#define XML_CONTEXT_BYTES 1024
#define XML_DTD 1
#define XML_GE 1
#define XML_NS 1
#if defined(__APPLE__)
#define HAVE_ARC4RANDOM_BUF
#elif defined(__linux__)
#define HAVE_GETRANDOM
#define XML_DEV_URANDOM
#endif
