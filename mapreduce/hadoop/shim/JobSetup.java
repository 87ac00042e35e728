package nuthatch;

import java.io.IOException;
import java.net.URISyntaxException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobSubmissionFiles;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Makes a Hadoop job of the driver's properties. */
final class JobSetup {
  private JobSetup() {}

  static Job make(String[] properties)
      throws IOException, InterruptedException, URISyntaxException, YarnException {
    Job job = Job.getInstance(new JobConf());
    Configuration conf = job.getConfiguration();
    Set<String> stated = new HashSet<>();
    for (int i = 0; i + 1 < properties.length; i += 2) {
      conf.set(properties[i], properties[i + 1]);
      stated.add(properties[i]);
    }
    for (String kind : new String[] {"mapreduce.map.", "mapreduce.reduce."}) {
      // The container's memory is for the native program. Java only moves bytes.
      if (conf.getInt(kind + "memory.mb", -1) <= 0)
        conf.setInt(kind + "memory.mb", 1024);
      String usual = conf.get(kind + "java.opts", conf.get("mapred.child.java.opts", ""));
      // YARN limits address space too, of which Java would reserve a gigabyte for classes.
      String small = " -Xms16m -Xmx192m -XX:CompressedClassSpaceSize=64m -XX:TieredStopAtLevel=1";
      if (!stated.contains(kind + "java.opts"))
        conf.set(kind + "java.opts", usual + small);
    }

    job.setInputFormatClass(Tasks.Splits.class);
    job.setMapperClass(Tasks.Map.class);
    job.setMapOutputKeyClass(BytesWritable.class);
    job.setMapOutputValueClass(BytesWritable.class);
    job.setPartitionerClass(Tasks.ByPrefix.class);
    job.setReducerClass(Tasks.Reduce.class);
    job.setOutputFormatClass(Tasks.Output.class);
    FileOutputFormat.setOutputPath(job, new Path(conf.getRaw("nuthatch.output")));
    if (isOnYarn(conf)) {
      endEarlierJobs(conf);
      Cluster cluster = new Cluster(conf);
      try {
        Shipping.arrange(job, JobSubmissionFiles.getStagingDir(cluster, conf));
      } finally {
        cluster.close();
      }
    }
    return job;
  }

  static boolean isOnYarn(Configuration conf) {
    return !conf.get("mapreduce.framework.name", "local").equals("local");
  }

  /** The driver has the lock on the output, so a job with the same tag is one whose driver is gone. */
  private static void endEarlierJobs(Configuration conf) throws IOException, YarnException {
    try (YarnClient yarn = YarnClient.createYarnClient()) {
      yarn.init(conf);
      yarn.start();
      for (ApplicationReport orphan : yarn.getApplications(Collections.singleton("MAPREDUCE"),
               EnumSet.range(YarnApplicationState.NEW, YarnApplicationState.RUNNING),
               Collections.singleton(conf.get("nuthatch.tag")))) {
        yarn.killApplication(orphan.getApplicationId(), "Its driver is gone, and another has taken over.");
      }
    }
  }
}
