Option Explicit

' The formulas work without any of this, so a failure is ignored.
Private Sub Workbook_Open()
    Dim wasSaved As Boolean
    Dim sheet As Worksheet
    wasSaved = Me.Saved
    On Error Resume Next
    LogRegDescribeFunctions
    If Err.Number <> 0 And Me.IsAddin Then
        ' Excel may refuse to describe a hidden workbook's functions.
        Me.IsAddin = False
        LogRegDescribeFunctions
        Me.IsAddin = True
    End If
    ' While macros were off, the formulas became #NAME?, and enabling them need not recalculate.
    For Each sheet In Me.Worksheets
        If HasErrors(sheet) Then
            sheet.EnableCalculation = False
            sheet.EnableCalculation = True
        End If
    Next sheet
    Me.Saved = wasSaved
End Sub

Private Function HasErrors(ByVal sheet As Worksheet) As Boolean
    On Error Resume Next
    HasErrors = sheet.UsedRange.SpecialCells(xlCellTypeFormulas, xlErrors).Count > 0
End Function
