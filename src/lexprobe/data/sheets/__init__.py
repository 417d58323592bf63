"""From a workbook or a delimited text file to named columns."""
