libvarscope_a_SOURCES += \
	src/remote/channel.c src/remote/channel.h \
	src/remote/connection.c src/remote/connection.h \
	src/remote/far_machine.c src/remote/far_machine.h \
	src/remote/link.c src/remote/link.h \
	src/remote/link_parts.h \
	src/remote/reply.c src/remote/reply.h \
	src/remote/transport.c src/remote/transport.h \
	src/remote/transport_slurm.c \
	src/remote/transport_ssh.c \
	src/remote/upload.c src/remote/upload.h
