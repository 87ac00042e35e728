import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.apache.lucene.analysis.core.WhitespaceAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.StringField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.NoMergePolicy;
import org.apache.lucene.index.StoredFields;
import org.apache.lucene.index.Term;
import org.apache.lucene.queryparser.classic.ParseException;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;

/**
 * "write DIR" indexes lines of id, title and content, separated by tabs; a repeated id replaces its document.
 * "search DIR" prints for each query line "error", or the number of matches and the top 100 as id=score.
 */
public final class LuceneSearch {
  public static void main(String[] args) throws Exception {
    List<String> lines =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).lines().toList();
    try (Directory directory = FSDirectory.open(Path.of(args[1]))) {
      if (args[0].equals("write")) {
        write(directory, lines);
      } else {
        search(directory, lines);
      }
    }
  }

  private static void write(Directory directory, List<String> lines) throws Exception {
    IndexWriterConfig config = new IndexWriterConfig(new WhitespaceAnalyzer());
    config.setMaxBufferedDocs(lines.size() / 2 - 1).setMergePolicy(NoMergePolicy.INSTANCE);
    try (IndexWriter writer = new IndexWriter(directory, config)) {
      for (String line : lines) {
        String[] values = line.split("\t");
        Document document = new Document();
        document.add(new StringField("id", values[0], Field.Store.YES));
        document.add(new TextField("title", values[1], Field.Store.YES));
        document.add(new TextField("content", values[2], Field.Store.YES));
        writer.updateDocument(new Term("id", values[0]), document);
      }
    }
  }

  private static void search(Directory directory, List<String> lines) throws Exception {
    try (DirectoryReader reader = DirectoryReader.open(directory)) {
      IndexSearcher searcher = new IndexSearcher(reader);
      StoredFields stored = searcher.storedFields();
      String[] ids = new String[reader.maxDoc()];
      for (int doc = 0; doc < ids.length; doc++) ids[doc] = stored.document(doc).get("id");
      for (String line : lines) {
        try {
          Query query = new QueryParser("content", new WhitespaceAnalyzer()).parse(line);
          StringBuilder answer = new StringBuilder().append(searcher.count(query));
          for (ScoreDoc hit : searcher.search(query, 100).scoreDocs) {
            answer.append(' ').append(ids[hit.doc]).append('=').append(hit.score);
          }
          System.out.println(answer);
        } catch (ParseException | IllegalArgumentException e) {
          System.out.println("error");
        }
      }
    }
  }
}
