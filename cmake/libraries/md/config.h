// libmd needs no settings on our systems. This keeps out its aliases of symbols, which macOS lacks.
#pragma once
#define LIBMD_LOCAL_LINK_H
