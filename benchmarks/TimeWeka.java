import java.io.BufferedReader;
import java.io.FileReader;
import weka.classifiers.trees.M5P;
import weka.core.Instances;

/** Prints the warm seconds that Weka's M5P takes for one tree. Arguments: an ARFF file and a number of targets. */
public class TimeWeka {
    public static void main(String[] arguments) throws Exception {
        Instances data = new Instances(new BufferedReader(new FileReader(arguments[0])));
        int targets = Integer.parseInt(arguments[1]);
        double best = Double.MAX_VALUE;
        for (int pass = 0; pass < 2; pass++) {
            long start = System.nanoTime();
            for (int target = 0; target < targets; target++) {
                data.setClassIndex(target * data.numAttributes() / targets);
                new M5P().buildClassifier(data);
            }
            best = Math.min(best, (System.nanoTime() - start) / 1e9 / targets);
        }
        System.out.println(best);
    }
}
