package nuthatch;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;

/** The classes that Hadoop asks of a job. They know no job: the child reads, computes and writes. */
public final class Tasks {
  /** A piece starts with its partition, its map task and its number, which sort it into place. */
  private static final int KEY_BYTES = 12;

  private Tasks() {}

  /** A split for each of the driver's tasks, placed near its data. Its start is the task's number. */
  public static final class Splits extends InputFormat<Object, FloatWritable> {
    @Override
    public List<InputSplit> getSplits(JobContext job) throws IOException {
      Configuration conf = job.getConfiguration();
      List<InputSplit> splits = new ArrayList<>();
      for (String task; (task = conf.getRaw("nuthatch.task." + splits.size())) != null;) {
        conf.unset("nuthatch.task." + splits.size());
        String[] offsetBytesFile = task.split(" ", 3);
        String[] hosts = {};
        if (!offsetBytesFile[2].isEmpty()) {
          Path file = new Path(offsetBytesFile[2]);
          long offset = Long.parseLong(offsetBytesFile[0]);
          for (BlockLocation block : file.getFileSystem(conf).getFileBlockLocations(file, offset, 1)) {
            hosts = block.getHosts();
          }
        }
        splits.add(new FileSplit(new Path("task"), splits.size(), Long.parseLong(offsetBytesFile[1]), hosts));
      }
      return splits;
    }

    @Override
    public RecordReader<Object, FloatWritable> createRecordReader(InputSplit split, TaskAttemptContext task) {
      return new Gauge();
    }
  }

  /** Hadoop takes a map task's progress from its reader, at each record. */
  private static final class Gauge extends RecordReader<Object, FloatWritable> {
    private final FloatWritable progress = new FloatWritable();

    @Override
    public void initialize(InputSplit split, TaskAttemptContext task) {}

    @Override
    public boolean nextKeyValue() {
      return true;
    }

    @Override
    public Object getCurrentKey() {
      return null;
    }

    @Override
    public FloatWritable getCurrentValue() {
      return progress;
    }

    @Override
    public float getProgress() {
      return progress.get();
    }

    @Override
    public void close() {}
  }

  /** In a job with no shuffle, it does a reducer's work. */
  public static final class Map extends Mapper<Object, FloatWritable, BytesWritable, BytesWritable> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      boolean reduces = context.getNumReduceTasks() == 0;
      long number = ((FileSplit) context.getInputSplit()).getStart();
      try (Child child = new Child(context, reduces ? "reduce" : "map", number)) {
        if (reduces)
          child.send(new Frame('D', ""));
        for (Frame frame = child.next(); frame != null; frame = child.next()) {
          if (frame.tag == 'P') {
            context.getCurrentValue().set(Float.parseFloat(frame.text()));
            context.nextKeyValue();
          } else {
            context.write(new BytesWritable(frame.bytes, KEY_BYTES), new BytesWritable(frame.bytes));
          }
        }
      }
    }
  }

  public static final class ByPrefix extends Partitioner<BytesWritable, BytesWritable> {
    @Override
    public int getPartition(BytesWritable key, BytesWritable piece, int partitions) {
      return ByteBuffer.wrap(key.getBytes()).getInt();
    }
  }

  public static final class Reduce extends Reducer<BytesWritable, BytesWritable, Object, Object> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      try (Child child = new Child(context, "reduce", context.getTaskAttemptID().getTaskID().getId())) {
        while (context.nextKeyValue()) {
          BytesWritable piece = context.getCurrentValue();
          child.send(new Frame('B', Arrays.copyOf(piece.getBytes(), piece.getLength())));
        }
        child.send(new Frame('D', ""));
        child.next();
      }
    }
  }

  /** Only for its committer. */
  public static final class Output extends FileOutputFormat<Object, Object> {
    @Override
    public RecordWriter<Object, Object> getRecordWriter(TaskAttemptContext task) {
      return new NullOutputFormat<Object, Object>().getRecordWriter(task);
    }
  }
}
