# Debian's cross compiler. Programs are static, so that qemu-user needs no library of the other machine.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
set(hwy_DIR ${CMAKE_CURRENT_LIST_DIR} CACHE PATH "")
