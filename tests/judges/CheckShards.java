import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import org.apache.lucene.index.CheckIndex;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.store.NoLockFactory;

/**
 * Runs Lucene's CheckIndex, with its slow checks, on each directory, and prints its live documents' count.
 */
public final class CheckShards {
  public static void main(String[] args) throws Exception {
    for (String path : args) {
      ByteArrayOutputStream log = new ByteArrayOutputStream();
      try (Directory directory = FSDirectory.open(Path.of(path), NoLockFactory.INSTANCE);
          CheckIndex check = new CheckIndex(directory)) {
        check.setInfoStream(new PrintStream(log));
        check.setLevel(CheckIndex.Level.MIN_LEVEL_FOR_SLOW_CHECKS);
        if (!check.checkIndex().clean)
          throw new IllegalStateException(path + "\n" + log);
        try (DirectoryReader reader = DirectoryReader.open(directory)) {
          System.out.println(reader.numDocs());
        }
      }
    }
  }
}
