libui_a_SOURCES += ui/dashboard.h
