libvarscope_a_SOURCES += \
	src/remote/channel.c src/remote/channel.h \
	src/remote/connection.c src/remote/connection.h \
	src/remote/handshake.c src/remote/handshake.h \
	src/remote/launch.c src/remote/launch.h \
	src/remote/reply.c src/remote/reply.h \
	src/remote/transport.c src/remote/transport.h \
	src/remote/transport_slurm.c \
	src/remote/transport_ssh.c \
	src/remote/upload.c src/remote/upload.h
