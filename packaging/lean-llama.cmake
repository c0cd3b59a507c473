# Anima calls llama.cpp's core library only. Its helper library and tools are most of a default build's time.
set(LLAMA_BUILD_COMMON OFF)
