import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.SortedDocValuesField;
import org.apache.lucene.document.StringField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LogDocMergePolicy;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.TopScoreDocCollectorManager;
import org.apache.lucene.store.MMapDirectory;
import org.apache.lucene.util.BytesRef;

/**
 * Lucene's side of the search and index benchmarks.
 *
 * <pre>
 * index JSONL INDEX        one segment, in the file's order
 * index-fast JSONL INDEX   on every core, in any order and any number of segments
 * search INDEX QUERIES     answers passes, as engines.py describes
 * </pre>
 */
public class LucenePeer {
  private static final JsonFactory JSON = new JsonFactory();

  public static void main(String[] args) throws Exception {
    Path first = Path.of(args[1]);
    Path second = Path.of(args[2]);
    switch (args[0]) {
      case "index" -> indexInOrder(first, second);
      case "index-fast" -> indexOnEveryCore(first, second);
      case "search" -> answerPasses(first, second);
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  private static IndexWriterConfig writerConfig() {
    return new IndexWriterConfig(new StandardAnalyzer())
        .setOpenMode(IndexWriterConfig.OpenMode.CREATE)
        .setRAMBufferSizeMB(256)
        .setUseCompoundFile(false);
  }

  private static void indexInOrder(Path records, Path index) throws IOException {
    LogDocMergePolicy keepsOrder = new LogDocMergePolicy();
    keepsOrder.setNoCFSRatio(0);
    try (BufferedReader lines = Files.newBufferedReader(records);
        IndexWriter writer =
            new IndexWriter(new MMapDirectory(index), writerConfig().setMergePolicy(keepsOrder))) {
      addAll(lines, writer);
      writer.forceMerge(1);
    }
  }

  private static void indexOnEveryCore(Path records, Path index) throws Exception {
    int cores = Runtime.getRuntime().availableProcessors();
    try (BufferedReader lines = Files.newBufferedReader(records);
        IndexWriter writer = new IndexWriter(new MMapDirectory(index), writerConfig());
        ExecutorService pool = Executors.newFixedThreadPool(cores)) {
      Callable<Boolean> task = () -> {
        addAll(lines, writer);
        return writer.flushNextBuffer(); // Or close() would flush every thread's buffer on one core.
      };
      for (Future<Boolean> result : pool.invokeAll(Collections.nCopies(cores, task))) {
        result.get();
      }
    }
  }

  private static void addAll(BufferedReader lines, IndexWriter writer) throws IOException {
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      writer.addDocument(toDocument(line));
    }
  }

  private static Document toDocument(String line) throws IOException {
    Document document = new Document();
    try (JsonParser parser = JSON.createParser(line)) {
      parser.nextToken();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        String value = parser.nextTextValue();
        if (name.equals("id")) {
          document.add(new StringField(name, value, Field.Store.YES));
          document.add(new SortedDocValuesField(name, new BytesRef(value)));
        } else {
          document.add(new TextField(name, value, Field.Store.YES));
        }
      }
    }
    return document;
  }

  private static void answerPasses(Path index, Path queryFile) throws Exception {
    IndexSearcher searcher = new IndexSearcher(DirectoryReader.open(new MMapDirectory(index)));
    searcher.setQueryCache(null);
    QueryParser parser = new QueryParser("content", new StandardAnalyzer());
    List<Query> queries = new ArrayList<>();
    for (String line : Files.readAllLines(queryFile)) {
      queries.add(parser.parse(line));
    }
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String request = requests.readLine(); request != null; request = requests.readLine()) {
      int depth = Integer.parseInt(request);
      StringBuilder answers = new StringBuilder();
      for (Query query : queries) {
        answers.append(depth == 0 ? count(searcher, query) : top(searcher, query, depth)).append('\n');
      }
      System.out.print(answers);
      System.out.flush();
    }
  }

  private static String count(IndexSearcher searcher, Query query) throws IOException {
    long start = System.nanoTime();
    int matches = searcher.count(query);
    return (System.nanoTime() - start) + " " + matches + " 0";
  }

  private static String top(IndexSearcher searcher, Query query, int depth) throws IOException {
    long start = System.nanoTime();
    // A hit-count threshold of 1 lets Lucene skip as soon as it has `depth` hits.
    ScoreDoc[] hits = searcher.search(query, new TopScoreDocCollectorManager(depth, 1)).scoreDocs;
    long nanoseconds = System.nanoTime() - start;
    double scores = 0;
    for (ScoreDoc hit : hits) {
      scores += hit.score;
    }
    return nanoseconds + " " + hits.length + " " + scores;
  }
}
