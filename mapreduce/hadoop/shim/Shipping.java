package nuthatch;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobSubmissionFiles;

/** Gets the shim, the program and a job's files to its tasks. All lie in the working directory. */
final class Shipping {
  private static final long KEPT_MILLIS = TimeUnit.DAYS.toMillis(30);

  private Shipping() {}

  /** For a cluster. The local runner's tasks find the files where they are. */
  static void arrange(Job job, Path staging) throws IOException, URISyntaxException {
    Configuration conf = job.getConfiguration();
    File jar = new File("shim.jar");
    zip(new File("classes"), new FileOutputStream(jar));
    job.setJar(jar.getAbsolutePath());

    List<String> files = new ArrayList<>();
    for (int i = 0; i < conf.getRaw("nuthatch.links").split("/").length; i++) {
      files.add(new File("file-" + i).toURI().toString());
    }
    conf.set("tmpfiles", String.join(",", files));
    job.addCacheArchive(new URI(program(conf, staging).toUri() + "#program"));
  }

  /** Each build is uploaded once, so that each worker unpacks it once. */
  private static Path program(Configuration conf, Path staging) throws IOException {
    FileSystem files = staging.getFileSystem(conf);
    Path archive = files.makeQualified(new Path(staging, "nuthatch-" + conf.get("nuthatch.build") + ".zip"));
    if (files.exists(archive))
      return archive;
    for (FileStatus old : files.globStatus(new Path(staging, "nuthatch-*"))) {
      long used = Math.max(old.getModificationTime(), old.getAccessTime());
      if (used < System.currentTimeMillis() - KEPT_MILLIS)
        files.delete(old.getPath(), false);
    }
    Path draft = archive.suffix("." + UUID.randomUUID());
    zip(new File("program"), FileSystem.create(files, draft, JobSubmissionFiles.JOB_FILE_PERMISSION));
    if (!files.rename(draft, archive))
      files.delete(draft, false); // Another driver was quicker.
    return archive;
  }

  private static void zip(File directory, OutputStream to) throws IOException {
    try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(to, 1 << 16));
        Stream<java.nio.file.Path> all = Files.walk(directory.toPath(), FileVisitOption.FOLLOW_LINKS)) {
      zip.setLevel(0);
      for (Object each : all.filter(Files::isRegularFile).toArray()) {
        java.nio.file.Path file = (java.nio.file.Path) each;
        zip.putNextEntry(new ZipEntry(directory.toPath().relativize(file).toString()));
        Files.copy(file, zip);
      }
    }
  }
}
