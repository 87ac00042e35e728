package nuthatch;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;
import org.apache.hadoop.mapreduce.TaskCounter;

/** Runs the driver's jobs, one after another. When its input ends, it ends the job that is running. */
public final class Submitter {
  private final DataOutputStream toDriver =
      new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
  private final BlockingQueue<Frame> requests = new LinkedBlockingQueue<>();
  private Job running;
  private int eventsSeen;
  private String lastCause;

  private Submitter() {}

  public static void main(String[] unused) throws IOException {
    System.setOut(System.err);
    Submitter submitter = new Submitter();
    Thread worker = new Thread(submitter::serve);
    worker.setUncaughtExceptionHandler((thread, fault) -> {
      fault.printStackTrace();
      System.exit(1);
    });
    worker.start();
    try {
      DataInputStream fromDriver = new DataInputStream(System.in);
      for (Frame frame = Frame.read(fromDriver); frame != null; frame = Frame.read(fromDriver)) {
        submitter.requests.add(frame);
      }
      submitter.abandon();
    } finally {
      FileUtil.fullyDelete(new File("").getAbsoluteFile());
      Runtime.getRuntime().halt(0);
    }
  }

  private synchronized void abandon() throws IOException {
    if (running != null && JobSetup.isOnYarn(running.getConfiguration()))
      running.killJob();
  }

  private synchronized void submit(Job job) throws Exception {
    job.submit();
    running = job;
  }

  private synchronized void forget() {
    running = null;
  }

  private void serve() {
    while (true) {
      try {
        tell('D', run(JobSetup.make(requests.take().text().split("\0", -1))));
      } catch (Exception fault) {
        fault.printStackTrace();
        tell('E', firstPart(fault.getMessage() != null ? fault.getMessage() : fault.toString()));
      }
    }
  }

  private void tell(int tag, String text) {
    try {
      new Frame(tag, text).write(toDriver);
    } catch (IOException gone) {
      System.err.println("The driver has gone."); // The end of the input follows.
    }
  }

  /** Returns how many bytes were shuffled. */
  private String run(Job job) throws Exception {
    eventsSeen = 0;
    lastCause = null;
    Child.lastFailure = null;
    submit(job);
    try {
      boolean isOnYarn = JobSetup.isOnYarn(job.getConfiguration());
      tell('U', job.getJobID() + (isOnYarn ? " at " + job.getTrackingURL() : ", on Hadoop's local runner"));
      JobStatus status = job.getStatus();
      for (long pause = 20; !status.isJobComplete(); pause = Math.min(pause + 5, isOnYarn ? 500 : 100)) {
        Thread.sleep(pause);
        status = job.getStatus();
        tell('P', status.getMapProgress() + " " + status.getReduceProgress());
        reportFailedAttempts(job);
      }
      if (status.getState() != JobStatus.State.SUCCEEDED) {
        String cause = isOnYarn ? lastCause : Child.lastFailure;
        if (cause == null && !isOnYarn)
          System.exit(1); // The driver then shows the log, which alone has it.
        boolean isKilled = status.getState() == JobStatus.State.KILLED;
        throw new IOException(
            cause != null && !isKilled ? cause : status.getState() + ": " + status.getFailureInfo());
      }
      forget();
      Counters counters = job.getCounters();
      return Long.toString(
          counters == null ? 0 : counters.findCounter(TaskCounter.REDUCE_SHUFFLE_BYTES).getValue());
    } finally {
      if (job.getStatus().isJobComplete())
        forget();
      abandon();
      job.close();
    }
  }

  private void reportFailedAttempts(Job job) throws IOException, InterruptedException {
    for (TaskCompletionEvent[] events; (events = job.getTaskCompletionEvents(eventsSeen, 1000)).length > 0;) {
      eventsSeen += events.length;
      for (TaskCompletionEvent event : events) {
        TaskCompletionEvent.Status status = event.getStatus();
        if (status != TaskCompletionEvent.Status.FAILED && status != TaskCompletionEvent.Status.TIPFAILED)
          continue;
        String[] diagnostics = job.getTaskDiagnostics(event.getTaskAttemptId());
        if (diagnostics == null || diagnostics.length == 0)
          continue;
        lastCause = firstPart(String.join("\n", diagnostics));
        tell('W', event.getTaskAttemptId() + " failed: " + lastCause);
      }
    }
  }

  /** Without Java's trace and YARN's list of processes. */
  private static String firstPart(String diagnostics) {
    return diagnostics.split("\n\tat |\nDump of the process-tree", 2)[0]
        .replace("Error: java.io.IOException: ", "")
        .trim();
  }
}
