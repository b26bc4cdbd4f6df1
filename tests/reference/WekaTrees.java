import java.io.FileReader;
import java.util.StringJoiner;
import weka.classifiers.trees.M5P;
import weka.classifiers.trees.m5.RuleNode;
import weka.core.Instances;

/** Prints, as JSON, the M5P tree of each attribute of an ARFF file, with its predictions. */
public class WekaTrees {
    static String node(RuleNode node, Instances data) {
        if (!node.isLeaf()) {
            return String.format("{\"gene\": \"%s\", \"threshold\": %s, \"left\": %s, \"right\": %s}",
                data.attribute(node.splitAtt()).name(), node.splitVal(),
                node(node.leftNode(), data), node(node.rightNode(), data));
        }
        StringJoiner slopes = new StringJoiner(", ");
        double[] coefficients = node.getModel().coefficients();
        for (int gene = 0; gene < data.numAttributes(); gene++) {
            if (gene != data.classIndex() && coefficients[gene] != 0) {
                slopes.add("\"" + data.attribute(gene).name() + "\": " + coefficients[gene]);
            }
        }
        return "{\"intercept\": " + node.getModel().intercept() + ", \"coef\": {" + slopes + "}}";
    }

    public static void main(String[] arguments) throws Exception {
        Instances data = new Instances(new FileReader(arguments[0]));
        StringJoiner targets = new StringJoiner(",\n");
        for (int target = 0; target < data.numAttributes(); target++) {
            data.setClassIndex(target);
            M5P model = new M5P();
            model.buildClassifier(data);
            StringJoiner predictions = new StringJoiner(", ");
            for (int sample = 0; sample < data.numInstances(); sample++) {
                predictions.add(String.valueOf((float) model.classifyInstance(data.instance(sample))));
            }
            targets.add(String.format("\"%s\": {\"tree\": %s, \"predictions\": [%s]}",
                data.attribute(target).name(), node(model.getM5RootNode(), data), predictions));
        }
        System.out.println("{\"program\": \"Weka " + weka.core.Version.VERSION + " M5P\", \"targets\": {\n" + targets + "\n}}");
    }
}
