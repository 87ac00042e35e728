package nuthatch;

import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Map;
import java.util.Timer;
import java.util.TimerTask;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;

/** The native program, doing one task attempt in a directory of its own. */
final class Child implements Closeable {
  /** Hadoop's local runner keeps no diagnostics. */
  static volatile String lastFailure;

  /** Hadoop fails a job that has over 120 counters, its own among them. */
  private static final int MOST_COUNTERS = 20;

  private final TaskInputOutputContext<?, ?, ?, ?> context;
  private final File directory;
  private final Process process;
  private final DataInputStream fromChild;
  private final DataOutputStream toChild;
  private final Timer heartbeat = new Timer(true);

  Child(TaskInputOutputContext<?, ?, ?, ?> context, String role, long number) throws IOException {
    this.context = context;
    Configuration conf = context.getConfiguration();
    directory = Files.createTempDirectory(Paths.get("").toAbsolutePath(), "task").toFile();
    link("program", ".program");
    String[] names = conf.getRaw("nuthatch.links").split("/");
    for (int i = 0; i < names.length; i++) link("file-" + i, names[i]);
    ProcessBuilder builder =
        new ProcessBuilder("/bin/sh", ".program/run", "hadoop-task", role, Long.toString(number));
    Map<String, String> environment = builder.environment();
    environment.remove("NUTCH_CONF_DIR");
    environment.put("MALLOC_ARENA_MAX", "2");
    environment.put("TMPDIR", Files.createDirectory(new File(directory, ".tmp").toPath()).toString());
    environment.put("HADOOP_USER_NAME", UserGroupInformation.getCurrentUser().getShortUserName());
    String service = FileOutputFormat.getOutputPath(context).getFileSystem(conf).getCanonicalServiceName();
    Token<?> token = service == null ? null : context.getCredentials().getToken(new Text(service));
    if (token != null)
      environment.put("NUTHATCH_HDFS_TOKEN", token.encodeToUrlString());
    process = builder.directory(directory).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    fromChild = new DataInputStream(process.getInputStream());
    toChild = new DataOutputStream(process.getOutputStream());

    // A polite wait or a long merge is silent, and each of the program's waits has a limit of its own.
    heartbeat.schedule(new TimerTask() {
      @Override
      public void run() {
        context.progress();
      }
    }, 0, 5000);
  }

  private void link(String shipped, String name) throws IOException {
    Files.createSymbolicLink(new File(directory, name).toPath(), Paths.get(shipped).toAbsolutePath());
  }

  void send(Frame frame) throws IOException, InterruptedException {
    try {
      frame.write(toChild);
    } catch (IOException gone) {
      next(); // Throws the cause.
      throw gone;
    }
  }

  /** The next piece or progress. Null when the task is done and its files are in its work path. */
  Frame next() throws IOException, InterruptedException {
    int counters = 0;
    for (Frame frame = Frame.read(fromChild); frame != null; frame = Frame.read(fromChild)) {
      if (frame.tag == 'S') {
        context.setStatus(frame.text());
      } else if (frame.tag == 'C') {
        String[] valueAndName = frame.text().split(" ", 2);
        if (++counters <= MOST_COUNTERS) {
          context.getCounter("Nuthatch", valueAndName[1]).increment(Long.parseLong(valueAndName[0]));
        }
      } else if (frame.tag == 'E') {
        throw failure(frame.text());
      } else if (frame.tag == 'D') {
        process.waitFor();
        Path work = FileOutputFormat.getWorkOutputPath(context);
        FileSystem files = work.getFileSystem(context.getConfiguration());
        FileUtil.copy(new File(directory, ".out"), files, work, false, context.getConfiguration());
        return null;
      } else {
        return frame;
      }
    }
    int code = process.waitFor();
    throw failure(code > 128
            ? "the task's program was ended by signal " + (code - 128)
            : "the task's program ended with exit code " + code + "; see the attempt's stderr log");
  }

  private static IOException failure(String cause) {
    lastFailure = cause;
    return new IOException(cause);
  }

  @Override
  public void close() {
    heartbeat.cancel();
    process.destroyForcibly();
    FileUtil.fullyDelete(directory);
  }
}
