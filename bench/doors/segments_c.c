/* The C segment API, with the actions of segments_cpp.cc. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "nuthatch/segments_c.h"

static int checked(int result) {
  if (result >= 0) return result;
  fprintf(stderr, "%s\n", nuthatch_error());
  exit(1);
}

/* NULL at the end. The line lasts until the next call. */
static char* next_line(FILE* lines) {
  static char* line;
  static size_t room;
  const ssize_t length = getline(&line, &room, lines);
  if (length <= 0) return NULL;
  line[length - 1] = '\0';
  return line;
}

static int write_pages(const char* directory, FILE* lines) {
  const nuthatch_pair type = {"Content-Type", "text/html"};
  nuthatch_writer* writer = nuthatch_writer_open(directory, NULL, 0);
  int count = 0;
  for (char* body; (body = next_line(lines)) != NULL;) {
    const char* url = strsep(&body, "\t");
    const nuthatch_page page = {url, 200, &type, 1, body, strlen(body), 0};
    count += checked(nuthatch_writer_add(writer, &page));
  }
  checked(nuthatch_writer_close(writer));
  return count;
}

static int count_whole_pages(nuthatch_cursor* cursor) {
  int count = 0;
  for (nuthatch_stored_page stored; checked(nuthatch_cursor_next(cursor, &stored));) {
    count += stored.page.body_size > 0 && stored.text[0] != '\0';
  }
  nuthatch_cursor_close(cursor);
  return count;
}

/* All of them, if `urls` is NULL. */
static int read_pages(const char* directory, FILE* urls) {
  nuthatch_reader* reader = nuthatch_reader_open(directory);
  int count = urls == NULL ? count_whole_pages(nuthatch_reader_scan(reader, NULL, NULL, 0)) : 0;
  for (const char* url; urls != NULL && (url = next_line(urls)) != NULL;) {
    count += count_whole_pages(nuthatch_reader_find(reader, url, 0));
  }
  nuthatch_reader_close(reader);
  return count;
}

int main(int argc, char** argv) {
  FILE* lines = argc > 3 ? fopen(argv[3], "r") : NULL;
  if (argc < 3 || (lines == NULL && strcmp(argv[1], "scan") != 0)) return 1;
  printf("%d\n", (strcmp(argv[1], "write") == 0 ? write_pages : read_pages)(argv[2], lines));
  return 0;
}
