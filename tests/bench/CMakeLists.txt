find_package(benchmark REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(brotli REQUIRED IMPORTED_TARGET libbrotlienc libbrotlidec)

set(CUBEWARP_PEER_PREFIX "" CACHE PATH "A meshoptimizer to measure against, in place of the one the libraries use")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
cubewarp_program(cubewarp-bench ${sources})
if(CUBEWARP_PEER_PREFIX)
  target_include_directories(cubewarp-bench SYSTEM BEFORE PRIVATE ${CUBEWARP_PEER_PREFIX}/include)
  target_link_libraries(cubewarp-bench PRIVATE ${CUBEWARP_PEER_PREFIX}/lib/libmeshoptimizer.so)
else()
  target_link_libraries(cubewarp-bench PRIVATE meshoptimizer::meshoptimizer)
endif()
target_link_libraries(cubewarp-bench PRIVATE
  cubewarp::decoder cubewarp::encoder_codec benchmark::benchmark hwy::hwy nlohmann_json::nlohmann_json PkgConfig::brotli)
