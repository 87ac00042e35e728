import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;
import org.apache.nutch.crawl.CrawlDbReader;
import org.apache.nutch.crawl.LinkDbReader;
import org.apache.nutch.segment.SegmentReader;
import org.apache.nutch.util.NutchConfiguration;

/**
 * Runs Nutch's own readdb, readlinkdb and readseg in one JVM. Standard input has a command a line, its words
 * separated by tabs. The argument is a folder for Hadoop's scratch files.
 */
public class NutchTools {
  public static void main(String[] args) throws Exception {
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = commands.readLine(); line != null; line = commands.readLine()) {
      Configuration conf = NutchConfiguration.create();
      conf.set("hadoop.tmp.dir", args[0]);
      conf.set("mapreduce.jobtracker.staging.root.dir", args[0]);
      conf.setInt("mapreduce.client.progressmonitor.pollinterval", 10);
      conf.setInt("mapreduce.client.completion.pollinterval", 10);
      conf.setInt("mapreduce.task.io.sort.mb", 4);
      String[] words = line.split("\t");
      if (ToolRunner.run(conf, toolNamed(words[0]), Arrays.copyOfRange(words, 1, words.length)) != 0) {
        throw new IllegalStateException("failed: " + line);
      }
    }
  }

  private static Tool toolNamed(String name) {
    if (name.equals("readdb")) {
      return new CrawlDbReader();
    }
    return name.equals("readlinkdb") ? new LinkDbReader() : new SegmentReader();
  }
}
