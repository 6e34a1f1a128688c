// Prints what BEAST 2's NEXUS reader, which BEAUti uses, finds in each file.

import beast.base.evolution.datatype.DataType;
import beast.base.parser.NexusParser;
import beast.pkgmgmt.BEASTClassLoader;
import java.io.File;
import java.util.Arrays;
import java.util.StringJoiner;

public class ReadWithBeast {
    public static void main(String[] files) throws Exception {
        BEASTClassLoader.initServices();
        for (String name : new String[] {"Binary", "StandardData", "IntegerData"}) {
            String type = DataType.class.getPackageName() + "." + name;
            BEASTClassLoader.addService(DataType.class.getName(), type, "BEAST.base");
        }
        for (String file : files) {
            var parser = new NexusParser();
            parser.parseFile(new File(file));
            var type = parser.m_alignment.getDataType();
            var rows = new StringJoiner(", ");
            for (var codes : parser.m_alignment.getCounts()) {
                var cells = new StringJoiner(" ");
                for (int code : codes) {
                    cells.add(Arrays.toString(type.getStatesForCode(code)).replaceAll("\\D", ""));
                }
                rows.add(cells.toString());
            }
            int parts = parser.filteredAlignments.size();
            System.out.printf("READ %s, %d parts: %s%n", type.getTypeDescription(), parts, rows);
        }
    }
}
