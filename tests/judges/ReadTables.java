import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.MapFile;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.lib.output.MapFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.partition.HashPartitioner;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Reads each table named (a folder of parts) with Hadoop's readers and Nutch's record classes, and prints its
 * numbers of parts and records. Fails unless a look-up finds each key of a MapFile, as Nutch's tools would
 * look for it, and unless the halves of a split file hold all its records.
 */
public class ReadTables {
  private static final Configuration CONF = new Configuration();

  public static void main(String[] tables) throws IOException {
    for (String table : tables) {
      File[] parts = new File(table).listFiles((folder, name) -> name.startsWith("part-"));
      Arrays.sort(parts);
      MapFile.Reader[] maps =
          parts[0].isDirectory() ? MapFileOutputFormat.getReaders(new Path(table), CONF) : null;
      long records = 0;
      for (File part : parts) {
        File file = maps == null ? part : new File(part, "data");
        long count = read(file, 0, file.length(), maps);
        long middle = file.length() / 2;
        if (read(file, 0, middle, null) + read(file, middle, file.length(), null) != count) {
          throw new IOException(file + " does not split at its sync marks");
        }
        records += count;
      }
      System.out.println(parts.length + " " + records);
    }
  }

  /** Counts the records that a map task with this split would get, and looks each up in `maps`. */
  private static long read(File file, long start, long end, MapFile.Reader[] maps) throws IOException {
    try (SequenceFile.Reader reader =
             new SequenceFile.Reader(CONF, SequenceFile.Reader.file(new Path(file.toURI())))) {
      if (start > reader.getPosition()) {
        reader.sync(start);
      }
      Text key = new Text();
      Writable value = (Writable) ReflectionUtils.newInstance(reader.getValueClass(), CONF);
      long count = 0;
      long position = reader.getPosition();
      boolean inSplit = position < end;
      while (inSplit && reader.next(key, value) && !(position >= end && reader.syncSeen())) {
        if (maps != null && MapFileOutputFormat.getEntry(maps, new HashPartitioner<>(), key, value) == null) {
          throw new IOException("a look-up misses " + key + " of " + file);
        }
        position = reader.getPosition();
        count++;
      }
      return count;
    }
  }
}
