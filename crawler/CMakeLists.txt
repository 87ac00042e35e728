find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json)
find_library(CLD2_LIBRARY cld2 REQUIRED)

nuthatch_folder(crawler
  USES base segment mapreduce
  PACKAGES expat gumbo icu-i18n icu-uc libarchive libbrotlidec libcrypto libcurl libpcre2-8 libpsl libzstd
    md4c-html zlib
  LINKS Boost::json ${CLD2_LIBRARY} ${CMAKE_DL_LIBS})

# poppler-cpp is loaded at the first PDF, by the name that linking would have recorded.
pkg_check_modules(poppler REQUIRED poppler-cpp)
file(REAL_PATH ${poppler_LINK_LIBRARIES} poppler_file)
string(REGEX MATCH "libpoppler-cpp\\.so\\.[0-9]+" poppler_name ${poppler_file})
set_source_files_properties(parse/documents/poppler.cc PROPERTIES
  INCLUDE_DIRECTORIES "${poppler_INCLUDE_DIRS}"
  COMPILE_DEFINITIONS NUTHATCH_POPPLER_LIBRARY="${poppler_name}")
set_source_files_properties(../mapreduce/hadoop/bundle.cc TARGET_DIRECTORY nuthatch_mapreduce PROPERTIES
  COMPILE_DEFINITIONS NUTHATCH_LATE_LIBRARY="${poppler_name}")
