# Makes the ascertainment correction of MrBayes 3.2.7 leave out the languages that are missing in a
# partition. In its source folder: sed -i -f mrbayes_missing.sed src/model.c && ./configure && make
s/\(tempMatrix\[pos(i,newColumn,newRowSize)\] = \)1;/\1compMatrix[pos(i,m->compMatrixStart,oldRowSize)] == MISSING ? MISSING : 1;/
