import io.airlift.compress.zstd.ZstdCodec;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.MapFile;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.io.compress.ZStandardCodec;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * SOURCE TARGET FORM...: has Hadoop write the crawl at SOURCE again as TARGET/FORM, where a form is a
 * compression type and a codec, such as BLOCK-snappy.
 */
public class Recompress {
  /**
   * Hadoop's zstd codec needs a native library that Maven Central lacks. This one writes the same frames, and
   * its name is as long, so that putting Hadoop's in the header moves no offset.
   */
  public static class ZstdCodecWithoutTheNativeLibrary_ extends ZstdCodec {}

  private static final Configuration CONF = new Configuration();

  public static void main(String[] args) throws IOException {
    // Small buffers and blocks, so that even a small crawl has several of each.
    CONF.setInt("io.seqfile.compress.blocksize", 3000);
    CONF.setInt("io.compression.codec.snappy.buffersize", 4096);
    CONF.setInt("io.compression.codec.lz4.buffersize", 4096);
    CONF.setInt("io.map.index.interval", 4);
    for (int i = 2; i < args.length; i++) {
      String[] form = args[i].split("-");
      CompressionCodec codec = form[1].equals("zstd")
          ? new ZstdCodecWithoutTheNativeLibrary_()
          : new CompressionCodecFactory(CONF).getCodecByName(form[1]);
      copy(new File(args[0]), new File(args[1], args[i]), SequenceFile.CompressionType.valueOf(form[0]),
          codec);
    }
  }

  private static void copy(File from, File to, SequenceFile.CompressionType type, CompressionCodec codec)
      throws IOException {
    if (from.getName().startsWith("part-")) {
      copyPart(from, to, SequenceFile.Writer.compression(type, codec));
      if (codec instanceof ZstdCodec) {
        renameCodec(to.isDirectory() ? new File(to, "data") : to, codec);
      }
    } else if (from.isDirectory()) {
      for (String name : from.list()) {
        copy(new File(from, name), new File(to, name), type, codec);
      }
    }
  }

  private static void copyPart(File from, File to, SequenceFile.Writer.Option compression)
      throws IOException {
    Path source = new Path((from.isDirectory() ? new File(from, "data") : from).toURI());
    Path target = new Path(to.toURI());
    try (SequenceFile.Reader reader = new SequenceFile.Reader(CONF, SequenceFile.Reader.file(source))) {
      Text key = new Text();
      Writable value = (Writable) ReflectionUtils.newInstance(reader.getValueClass(), CONF);
      SequenceFile.Writer.Option values = SequenceFile.Writer.valueClass(value.getClass());
      if (from.isDirectory()) {
        try (MapFile.Writer map =
                 new MapFile.Writer(CONF, target, MapFile.Writer.keyClass(Text.class), values, compression)) {
          while (reader.next(key, value)) {
            map.append(key, value);
          }
        }
      } else {
        try (SequenceFile.Writer file = SequenceFile.createWriter(CONF, SequenceFile.Writer.file(target),
                 SequenceFile.Writer.keyClass(Text.class), values, compression)) {
          while (reader.next(key, value)) {
            file.append(key, value);
          }
        }
      }
    }
  }

  private static void renameCodec(File file, CompressionCodec codec) throws IOException {
    String bytes = Files.readString(file.toPath(), StandardCharsets.ISO_8859_1);
    String renamed = bytes.replace(codec.getClass().getName(), ZStandardCodec.class.getName());
    Files.writeString(file.toPath(), renamed, StandardCharsets.ISO_8859_1);
    Files.delete(new File(file.getParent(), "." + file.getName() + ".crc").toPath());
  }
}
