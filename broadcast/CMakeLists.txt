find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_path(CUBEWARP_ASIO_INCLUDE_DIR asio.hpp REQUIRED)

cubewarp_library(broadcast_client
  client/client.cpp
  client/playout.cpp
  client/receiver.cpp
  client/recording.cpp
  protocol/datagram.cpp
  protocol/request.cpp
  protocol/xor_keys.cpp)
target_link_libraries(cubewarp_broadcast_client PUBLIC cubewarp::decoder nlohmann_json::nlohmann_json PRIVATE Threads::Threads ZLIB::ZLIB)

cubewarp_library(broadcast_server
  server/blocks.cpp
  server/clip_stream.cpp
  server/recode.cpp
  server/server.cpp
  server/still_model.cpp
  server/tiles.cpp)
target_link_libraries(cubewarp_broadcast_server PUBLIC cubewarp::broadcast_client PRIVATE cubewarp::encoder cubewarp::encoder_codec)

foreach(target IN ITEMS cubewarp_broadcast_client cubewarp_broadcast_server)
  target_include_directories(${target} SYSTEM PRIVATE ${CUBEWARP_ASIO_INCLUDE_DIR})
  # The network sets the pace, and Asio is slow to optimise.
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${target} PRIVATE -O1)
endforeach()
